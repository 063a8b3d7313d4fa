import { join, normalize } from "node:path";
import { byCodeUnits } from "../../base/collections";
import { findInTranscripts, newestTranscripts, type Transcript } from "../common/recent-transcripts";
import type { SentLine, SentListing } from "../common/sent-listing";
import { stringAt, valueAt } from "../common/settings";
import { textsOf } from "../common/transcript-lines";
import { installedVersion, parseVersion } from "../common/version";
import type { AgentContext } from "../context";
import { codexHome } from "./agent";

const LISTING_TAG = "<skills_instructions>";

export function lastSessions(context: AgentContext): Transcript[] {
  // Sessions are filed by year, month and day.
  let folder = join(codexHome(context), "sessions");
  for (let level = 0; level < 3; level++) {
    const names = context.reader.list(folder).flatMap(({ name }) => (/^\d+$/.test(name) ? name : []));
    folder = join(folder, names.sort(byCodeUnits).at(-1) ?? "");
  }
  return newestTranscripts(context.reader, [folder]);
}

/** The desktop app and the editor extension bring a Codex of their own, so a transcript knows better than the `PATH`. */
export function codexVersion(context: AgentContext, sessions = lastSessions(context)): string | undefined {
  return versionIn(sessions) ?? installedVersion(context, "codex", "@openai/codex");
}

export function lastModel(sessions: readonly Transcript[]): string | undefined {
  return modelAt(sessions, "end") ?? modelAt(sessions, "start");
}

export function lastListing(sessions: readonly Transcript[]): SentListing | undefined {
  for (const session of sessions) {
    const meta = metaOf([session]);
    // A subagent has settings of its own.
    if (valueAt(meta, "source", "subagent")) continue;
    const listing = findInTranscripts([session], "start", LISTING_TAG, listingIn);
    const [version, model] = [parseVersion(stringAt(meta, "cli_version")), modelAt([session], "start")];
    // A fork repeats the listing of an older session under a new time.
    if (listing && !valueAt(meta, "forked_from_id")) return { ...listing, cwd: stringAt(meta, "cwd"), version, model };
  }
  return undefined;
}

export function descriptionIn(line: string): string {
  return splitLine(line)?.description ?? "";
}

function listingIn(record: unknown): Pick<SentListing, "lines" | "sentAt"> | undefined {
  if (stringAt(record, "payload", "role") === "assistant") return undefined;
  const text = textsOf(valueAt(record, "payload", "content")).find((each) => each.includes(LISTING_TAG));
  const section = text?.split("\n### Available skills\n")[1]?.split(/\n(?:#|<\/)/)[0];
  if (!text || !section) return undefined;
  const roots = new Map([...text.matchAll(/^- `(\w+)` = `(.*)`$/gm)].map(([, alias, root]) => [alias, root]));
  const expand = (path: string) => normalize(path.replace(/^\w+(?=\/)/, (alias) => roots.get(alias) ?? alias));
  const lines = section.split("\n").flatMap((each) => splitLine(each) ?? []);
  return {
    lines: lines.map((line) => ({ ...line, path: line.path && expand(line.path) })),
    sentAt: Date.parse(stringAt(record, "timestamp") ?? ""),
  };
}

/** Reads `- NAME: DESCRIPTION (file: PATH)`, of which a later version may drop either of the last two. */
function splitLine(text: string): SentLine | undefined {
  if (!text.startsWith("- ")) return undefined;
  const file = text.endsWith(")") ? text.lastIndexOf(" (file: ") : -1;
  const start = text.slice("- ".length, file < 0 ? undefined : file);
  const [name = ""] = start.split(/:(?: |$)/, 1);
  const path = file < 0 ? undefined : text.slice(file + " (file: ".length, -1);
  return { name, description: start.slice(name.length + ": ".length), path, text };
}

function metaOf(sessions: readonly Transcript[]): unknown {
  return findInTranscripts(sessions, "start", '"session_meta"', (record) => valueAt(record, "payload"));
}

function versionIn(sessions: readonly Transcript[]): string | undefined {
  return parseVersion(stringAt(metaOf(sessions), "cli_version"));
}

function modelAt(sessions: readonly Transcript[], end: "start" | "end"): string | undefined {
  return findInTranscripts(sessions, end, '"turn_context"', (record) =>
    stringAt(record, "type") === "turn_context" ? stringAt(record, "payload", "model") : undefined,
  );
}
