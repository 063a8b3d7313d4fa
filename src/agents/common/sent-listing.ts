// Sorts out which parts of a listing in a transcript still say something about today's files.
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy } from "../../base/collections";
import { statOf } from "../../cache/trail";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { FULL, isListed, isLoaded, NAME_ONLY } from "../visibility";

/** A listing that the agent really sent, at the start of a session. */
export interface SentListing {
  lines: SentLine[];
  cwd: string | undefined;
  sentAt: number;
  version: string | undefined;
  model: string | undefined;
}

export interface SentLine {
  name: string;
  /** The description is empty where only the name was sent. */
  description: string;
  /** Only some agents send paths. */
  path?: string;
  text: string;
}

/** What can make an agent's listing differ from one session to the next, with no change in the agent. */
export interface ListingSettings {
  /** Returns the settings files of a session in this folder, the user's own first. */
  files(cwd: string): string[];
  budgetKeys: RegExp;
  switchKeys: RegExp;
  /** Whether a switch can leave a skill's name listed. */
  hasNameOnly?: boolean;
}

/** A past session, in terms of today's entries. */
export interface PastSession {
  /** The entries that it had, with their switches as they stood then. */
  entries: Entry[];
  /** The line of each entry that is unchanged since then, by path. It is null if the entry was left out. */
  evidence: Map<string, SentLine | null>;
  /** Lines for built-ins, for another project's skills, and for skills that have since gone. */
  otherLines: SentLine[];
  switchesChanged: boolean;
}

/**
 * When this many rewritten files each continue past the text that was sent, we conclude that they were reinstalled and
 * not edited, and that the agent cuts descriptions.
 */
const TOO_MANY_TO_BE_EDITS = 3;

/** Returns undefined if the session's settings may have given it another budget. */
export function pastSession(
  { host, reader }: AgentContext,
  entries: readonly Entry[],
  sent: SentListing,
  settings: ListingSettings,
  isCheckedVersion: boolean,
): PastSession | undefined {
  const [here, there] = [settings.files(host.cwd), settings.files(sent.cwd ?? host.cwd)];
  const mayDiffer = [...new Set([...here, ...there])].filter(
    (file) => !here.includes(file) || !there.includes(file) || isWrittenSince(file, sent),
  );
  const mayDifferIn = (keys: RegExp) => mayDiffer.some((file) => keys.test(reader.text(file) ?? ""));
  // A key that was deleted leaves no trace, and in a version that we checked, that is the likelier cause of a difference.
  const userFileChanged = mayDiffer.includes(here[0] ?? "");
  if (mayDifferIn(settings.budgetKeys) || (userFileChanged && isCheckedVersion)) return undefined;
  const switchesChanged = userFileChanged || mayDifferIn(settings.switchKeys);

  const lineOf = matchLines(entries, sent.lines);
  if (lineOf.size === 0) return undefined;
  const edited = editedSince(lineOf, sent);
  const mayBeNameOnly =
    settings.hasNameOnly && switchesChanged && [...lineOf.values()].some(({ description }) => description !== "");
  const isSameProject = sent.cwd === host.cwd;
  const past: PastSession = { entries: [], evidence: new Map(), otherLines: [], switchesChanged };
  for (const entry of entries) {
    const line = lineOf.get(entry);
    if (!line) {
      const wasThere = (isSameProject || entry.scope !== "project") && !arrivedSince(entry, sent);
      if (switchesChanged || !isListed(entry) || !wasThere) continue;
      past.entries.push(entry);
      past.evidence.set(entry.path, null);
    } else if (mayBeNameOnly && line.description === "") {
      past.entries.push({ ...entry, ...NAME_ONLY });
    } else if (edited.has(entry) || entry.reason === "dormant" || (entry.scope === "project" && !isSameProject)) {
      past.entries.push({ ...entry, ...FULL, description: line.description || entry.description });
    } else {
      past.entries.push(switchesChanged ? { ...entry, ...FULL } : entry);
      past.evidence.set(entry.path, line);
    }
  }
  const matched = new Set(lineOf.values());
  return { ...past, otherLines: sent.lines.filter((line) => !matched.has(line)) };
}

function matchLines(entries: readonly Entry[], lines: readonly SentLine[]): Map<Entry, SentLine> {
  const byName = groupBy(entries, ({ name }) => [name]);
  const lineOf = new Map<Entry, SentLine>();
  for (const line of lines) {
    const namesakes = byName.get(line.name) ?? [];
    const entry =
      namesakes.find(({ path }) => path === line.path) ??
      namesakes.find(({ realPath }) => realPath === line.path) ??
      namesakes.find((each) => isLoaded(each) && !lineOf.has(each) && !(line.path && statOf(line.path)));
    if (entry) lineOf.set(entry, line);
  }
  return lineOf;
}

/** Returns the entries whose own file may explain a line that differs from what we would predict. */
function editedSince(lineOf: ReadonlyMap<Entry, SentLine>, sent: SentListing): Set<Entry> {
  const rewritten = [...lineOf].filter(([entry]) => isWrittenSince(entry.path, sent));
  const suspects = rewritten.filter(([entry, line]) => entry.shown !== "full" || line.description !== "");
  const cutShort = suspects.filter(([{ description }, line]) => {
    const start = line.description.replace(/\s*(\.\.\.|…)$/, "");
    return start !== "" && start.length < description.length && description.startsWith(start);
  });
  const reinstalled = new Set(cutShort.length >= TOO_MANY_TO_BE_EDITS ? cutShort : []);
  return new Set(suspects.filter((pair) => !reinstalled.has(pair)).map(([entry]) => entry));
}

/** A skill that was moved or linked into place keeps its file's old time, but not its folder's. */
function arrivedSince({ path }: Entry, sent: SentListing): boolean {
  if (isWrittenSince(path, sent)) return true;
  const folder = dirname(path);
  if (!isWrittenSince(dirname(folder), sent)) return false;
  return (lstatSync(folder, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) > sent.sentAt;
}

function isWrittenSince(path: string, { sentAt }: SentListing): boolean {
  return Math.floor(statOf(path)?.mtimeMs ?? 0) > sentAt;
}
