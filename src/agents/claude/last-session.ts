import { join } from "node:path";
import { statOf } from "../../cache/trail";
import { stringAt, stringsAt, valueAt } from "../common/settings";
import { newestTranscripts, peek, type Transcript } from "../common/transcript-peek";
import type { AgentContext } from "../context";
import { claudeHome } from "./agent";

/** A listing that the client really sent. */
export interface SentListing {
  /** Each entry's whole line, by name, in the order sent. */
  lines: Map<string, string>;
  cwd: string | undefined;
  sentAt: number;
}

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

export function lastModel(transcripts: readonly Transcript[]): string | undefined {
  return peek(transcripts, "end", '"assistant"', (line) => {
    const answered = stringAt(line, "message", "model");
    if (!answered || answered === "<synthetic>" || valueAt(line, "isSidechain")) return undefined;
    // Only the model asked for keeps its `[1m]` suffix.
    return stringAt(line, "requestedModel") ?? answered;
  });
}

export function lastListing(transcripts: readonly Transcript[]): SentListing | undefined {
  return peek(transcripts, "start", '"skill_listing"', (line) => {
    const attachment = valueAt(line, "attachment");
    const content = stringAt(attachment, "content");
    if (!content || stringAt(attachment, "type") !== "skill_listing" || valueAt(attachment, "isInitial") === false)
      return undefined;
    return {
      lines: splitEntries(content, stringsAt(attachment, "names")),
      cwd: stringAt(line, "cwd"),
      sentAt: Date.parse(stringAt(line, "timestamp") ?? ""),
    };
  });
}

/** A built-in's text can span lines, and one of those could look like an entry, so the names decide. */
function splitEntries(content: string, names: string[]): Map<string, string> {
  const known = new Set(names);
  const lines = new Map<string, string>();
  let current = "";
  for (const line of content.split("\n")) {
    const name = /^- (.+?)(?:: | \(|$)/.exec(line)?.[1];
    if (name && (known.size === 0 || known.has(name))) current = name;
    if (current) lines.set(current, lines.has(current) ? `${lines.get(current)}\n${line}` : line);
  }
  return lines;
}
