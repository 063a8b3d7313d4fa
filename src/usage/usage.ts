import { type Stats, statSync } from "node:fs";
import type { Agent } from "../agents/agent";
import { type AgentContext, newContext } from "../agents/context";
import type { HistoryAdapter } from "../agents/history";
import type { Entry } from "../agents/listing";
import { profileOf } from "../agents/profile";
import type { Problem } from "../base/errors";
import { codeOf, messageOf } from "../base/errors";
import { fingerprint } from "../base/fingerprint";
import type { Host } from "../base/host";
import { readIfPresent } from "../base/read-file";
import { count } from "../base/text";
import { stampOf, statOf } from "../cache/trail";
import { unbrokenSince, withinProject } from "./coverage";
import { findTranscripts } from "./find-transcripts";
import { readInlined } from "./inlined";
import { Ledger } from "./ledger";
import { MAX_LINE_BYTES } from "./line-blocks";
import { scanTranscript } from "./scan-transcript";
import { type Bookmark, checkedBookmark, parseUsage, type UsageState, updateUsage, usageStatePath } from "./state";
import { type SkillUsage, tally } from "./tally";

export type { SkillUsage };

/** One agent's history, as far as we know it. Times are epoch milliseconds. */
export interface Usage {
  /** Since when uses are known, or null with no history at all. */
  since: number | null;
  /** Since when uses are known without a gap of over 30 days. */
  unbrokenSince: number | null;
  lastActive: number | null;
  /** The folders that it has worked in. */
  projects: string[];
  /** History that could not be read, so uses may be missing. */
  gaps: Gap[];
  /** What the agent itself recorded, use by use and session by session. */
  recorded: Pick<UsageState, "subjects" | "sessions" | "counters">;
  /**
   * Returns one result for each entry, in order. Pass the whole inventory: a use is credited to the entry that fits
   * best.
   */
  of(entries: readonly Entry[]): SkillUsage[];
}

export interface Gap extends Problem {
  /** This is false when only single lines are missing, as after any crash of the agent. */
  wholeFile: boolean;
  /** When the file was last written, if it exists but could not be read. */
  modified?: number;
}

/** A transcript or a store, and how to read what is new in it. */
interface HistorySource {
  path: string;
  stamp: number;
  modified: number;
  scan(ledger: Ledger, bookmark: Bookmark | undefined): Omit<Bookmark, "path" | "stamp">;
}

/**
 * Reads what the agent has recorded since the last call, and adds it to the stored counts. With a `project`, the answer
 * covers only the sessions that started inside that folder.
 */
export async function readUsage(host: Host, agent: Agent, { project }: { project?: string } = {}): Promise<Usage> {
  const adapter = await agent.history();
  const gaps: Gap[] = [];
  const unreadable = (path: string, error: unknown, modified?: number) => {
    const cause = error instanceof SyntaxError ? "not valid JSON" : (codeOf(error) ?? messageOf(error));
    gaps.push({ path, message: `Cannot be read (${cause})`, wholeFile: true, modified });
  };
  const context = newContext(host);
  const profile = profileOf(context, agent);
  const path = usageStatePath(host, profile);
  const stored = load(path, gaps);
  let state = stored?.state ?? parseUsage(path, undefined);

  const sources = findSources(adapter, context, unreadable);
  const bookmarks = new Map(state.bookmarks.map((bookmark) => [bookmark.path, bookmark]));
  const changed = sources.filter((source) => !isUpToDate(bookmarks.get(source.path), source));
  if (changed.length > 0) {
    const ledger = new Ledger(host.now());
    ledger.merge(state);
    let progressed = false;
    for (const source of changed) {
      ledger.activeAt(source.modified);
      try {
        const reached = source.scan(ledger, checkedBookmark(bookmarks.get(source.path)));
        bookmarks.set(source.path, { path: source.path, stamp: source.stamp, ...reached });
        progressed = true;
      } catch (error) {
        unreadable(source.path, error, source.modified);
      }
    }
    state = ledger.toState(sources.flatMap((source) => bookmarks.get(source.path) ?? []));
    if (stored && progressed) {
      // Counts that cannot be saved, as in a sandbox, are right all the same: the next run reads those lines again.
      await updateUsage(path, (text) => {
        if (text === stored.text) return state;
        ledger.merge(parseUsage(path, text));
        return ledger.toState(state.bookmarks);
      }).catch(() => {});
    }
  }

  for (const { path } of sources) {
    const gap = lineGap(bookmarks.get(path));
    if (gap) gaps.push(gap);
  }
  const withTokens = adapter.attributesTokens === true && state.bookmarks.some((bookmark) => bookmark.offset > 0);
  if (project) state = withinProject(state, project);
  const { since, lastActive, projects } = state;
  const all = { ...state, inlined: await readInlined(host, agent.id) };
  return {
    since,
    unbrokenSince: unbrokenSince(state, host.now()),
    lastActive,
    projects,
    gaps,
    recorded: state,
    of: (entries) => tally(host, all, entries, withTokens),
  };
}

/** Changes whenever the agent has recorded something. It opens no transcript. */
export async function usageStamp(host: Host, agent: Agent): Promise<number> {
  const sources = findSources(await agent.history(), newContext(host), () => {});
  return fingerprint(sources.map(({ stamp }) => stamp).join());
}

/** The first release kept no sessions and counted some forks twice, so the transcripts that it read are read again. */
function isUpToDate(bookmark: Bookmark | undefined, { stamp }: HistorySource): boolean {
  if (bookmark?.stamp !== stamp) return false;
  const isOfTranscript = bookmark.fingerprint !== undefined && bookmark.offset > 0;
  return !isOfTranscript || bookmark.session !== undefined;
}

/** Returns undefined when the file is damaged or from a newer release, and must then be left as it is. */
function load(path: string, gaps: Gap[]): { text: string | undefined; state: UsageState } | undefined {
  try {
    const text = readIfPresent(path);
    return { text, state: parseUsage(path, text) };
  } catch (error) {
    gaps.push({ path, message: messageOf(error).replace(path, "The file"), wholeFile: true });
    return undefined;
  }
}

type OnUnreadable = (path: string, error: unknown, modified?: number) => void;

function findSources(adapter: HistoryAdapter, context: AgentContext, unreadable: OnUnreadable): HistorySource[] {
  const sources: HistorySource[] = [];
  const format = adapter.transcripts?.(context);
  const unlisted = (folder: string, error: unknown) => unreadable(folder, error, statOf(folder)?.mtimeMs);
  for (const path of format ? findTranscripts(format.places, unlisted) : []) {
    if (format?.accepts?.(path) === false) continue;
    const stats = statFile(path, unreadable);
    if (!format || !stats) continue;
    const modified = Math.floor(stats.mtimeMs);
    const created = Math.min(Math.floor(stats.birthtimeMs) || modified, modified);
    const scan: HistorySource["scan"] = (ledger, bookmark) =>
      scanTranscript(format, ledger, { path, created, modified }, bookmark);
    sources.push({ path, stamp: stampOf(stats), modified, scan });
  }
  for (const { files, read } of adapter.stores?.(context) ?? []) {
    const [path] = files;
    if (!statOf(path) || !statFile(path, unreadable)) continue;
    const stats = files.flatMap((file) => statOf(file) ?? []).filter(({ size }) => size > 0);
    sources.push({
      path,
      stamp: stats.reduce((sum, each) => sum + stampOf(each), 0),
      modified: Math.floor(Math.max(0, ...stats.map(({ mtimeMs }) => mtimeMs))),
      scan: (ledger, bookmark) => ({ offset: read(ledger, bookmark?.offset ?? 0) }),
    });
  }
  return sources;
}

/** Opening a pipe would block for ever, so only plain files are read. */
function statFile(path: string, unreadable: OnUnreadable): Stats | undefined {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return stats;
    unreadable(path, new Error("not a file"));
  } catch (error) {
    unreadable(path, error);
  }
  return undefined;
}

function lineGap(bookmark: Bookmark | undefined): Gap | undefined {
  const lines = (bookmark?.skipped ?? 0) + (bookmark?.torn ? 1 : 0);
  if (!bookmark || lines === 0) return undefined;
  const message = `Skipped ${count(lines, "line that is", "lines that are")} torn or over ${MAX_LINE_BYTES / 2 ** 20} MB`;
  return { path: bookmark.path, message, wholeFile: false };
}
