import { join } from "node:path";
import { statOf } from "../../cache/trail";
import { findInTranscripts, newestTranscripts, type Transcript } from "../common/recent-transcripts";
import type { SentLine, SentListing } from "../common/sent-listing";
import { stringAt, stringsAt, valueAt } from "../common/settings";
import { installedVersion, parseVersion } from "../common/version";
import type { AgentContext } from "../context";
import { claudeHome } from "./agent";

/** A new session changes its project's folder, so only the most recently changed ones need a look. */
const PROJECTS_TRIED = 6;

export function lastSessions(context: AgentContext): Transcript[] {
  const root = join(claudeHome(context), "projects");
  const recent = context.reader
    .list(root)
    .map(({ name }) => ({ path: join(root, name), changed: statOf(join(root, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .slice(0, PROJECTS_TRIED)
    .map(({ path }) => path);
  const here = join(root, context.host.cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  return newestTranscripts(context.reader, [...new Set([here, ...recent])]);
}

export function lastModel(transcripts: readonly Transcript[], end: "start" | "end" = "end"): string | undefined {
  return findInTranscripts(transcripts, end, '"assistant"', (line) => {
    const answered = stringAt(line, "message", "model");
    if (!answered || answered === "<synthetic>" || valueAt(line, "isSidechain")) return undefined;
    // Only the model asked for keeps its `[1m]` suffix.
    return stringAt(line, "requestedModel") ?? answered;
  });
}

export function claudeVersion(context: AgentContext): string | undefined {
  const recorded = findInTranscripts(lastSessions(context), "end", '"version"', (line) =>
    parseVersion(stringAt(line, "version")),
  );
  return recorded ?? installedVersion(context, "claude", "@anthropic-ai/claude-code");
}

export function lastListing(transcripts: readonly Transcript[]): SentListing | undefined {
  for (const transcript of transcripts) {
    const listing = findInTranscripts([transcript], "start", '"skill_listing"', listingIn);
    if (listing) return { ...listing, model: lastModel([transcript], "start") };
  }
  return undefined;
}

export function descriptionIn(line: string): string {
  return line.includes(": ") ? line.slice(line.indexOf(": ") + ": ".length) : "";
}

function listingIn(line: unknown): Omit<SentListing, "model"> | undefined {
  const attachment = valueAt(line, "attachment");
  const content = stringAt(attachment, "content");
  if (!content || stringAt(attachment, "type") !== "skill_listing" || valueAt(attachment, "isInitial") === false)
    return undefined;
  // A program built on the SDK chooses for itself which settings and skills to load.
  if (/^sdk-(?!cli)/.test(stringAt(line, "entrypoint") ?? "")) return undefined;
  return {
    lines: splitEntries(content, stringsAt(attachment, "names")),
    cwd: stringAt(line, "cwd"),
    sentAt: Date.parse(stringAt(line, "timestamp") ?? ""),
    version: parseVersion(stringAt(line, "version")),
  };
}

/** A built-in's text can span lines, and one of those could look like an entry, so the names decide. */
function splitEntries(content: string, names: string[]): SentLine[] {
  const known = new Set(names);
  const texts = new Map<string, string>();
  let current = "";
  for (const line of content.split("\n")) {
    const name = /^- (.+?)(?:: | \(|$)/.exec(line)?.[1];
    if (name && (known.size === 0 || known.has(name))) current = name;
    if (current) texts.set(current, texts.has(current) ? `${texts.get(current)}\n${line}` : line);
  }
  return [...texts].map(([name, text]) => ({ name, description: descriptionIn(text), text }));
}
