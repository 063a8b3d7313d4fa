import { accessSync, constants, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { profileFileName } from "../agents/profile";
import { type Host, skrtPath } from "../base/host";
import { parseState } from "../store/state-file";

const FORMAT = 1;

/** Rows of numbers laid end to end, which load several times faster than objects. */
const numberRows = (width: number) =>
  v.custom<number[]>((list) => Array.isArray(list) && list.length % width === 0 && list.every(Number.isFinite));

const RecordedSkillSchema = v.object({
  name: v.optional(v.string()),
  path: v.optional(v.string()),
  /** Each row is an id, a time, and 1 if the agent's own counter includes the use. */
  uses: numberRows(3),
  /** Each row is the id, time and tokens of one reply in the last week. */
  spends: numberRows(3),
});

const ExpectedUseSchema = v.object({
  id: v.string(),
  at: v.number(),
  name: v.optional(v.string()),
  path: v.optional(v.string()),
  counted: v.optional(v.boolean()),
});

const BookmarkSchema = v.object({
  path: v.string(),
  stamp: v.number(),
  /** How far the file has been read. */
  offset: v.number(),
  /** A hash of the bytes just before `offset`, which reveals a file that was rewritten. */
  fingerprint: v.optional(v.number()),
  /** Lines before `offset` that could not be read. */
  skipped: v.optional(v.number()),
  /** Whether the file ends in half a line. */
  torn: v.optional(v.boolean()),
  session: v.optional(v.string()),
  memory: v.optional(v.record(v.string(), v.union([v.string(), v.number()]))),
  expected: v.optional(
    v.array(v.tuple([v.string(), v.object({ uses: v.array(ExpectedUseSchema), linesLeft: v.number() })])),
  ),
});

/** A session that the history held, with the ids of the uses in it. A fork shares uses with its original. */
export interface StoredSession {
  id: number;
  project?: string;
  began?: number;
  /** When its history was last written. */
  written: number;
  uses: number[];
}

const StateSchema = v.object({
  format: v.literal(FORMAT),
  since: v.nullable(v.number()),
  lastActive: v.nullable(v.number()),
  projects: v.optional(v.array(v.string()), []),
  subjects: v.array(RecordedSkillSchema),
  counters: v.array(v.object({ name: v.string(), total: v.number(), lastUsed: v.number() })),
  sessions: v.optional(
    v.custom<StoredSession[]>((list) => Array.isArray(list) && list.every((item) => Array.isArray(item?.uses))),
    [],
  ),
  /** Bookmarks are stored with the counts, so that the two can never disagree. */
  bookmarks: v.custom<Bookmark[]>(
    (list) => Array.isArray(list) && list.every((item) => typeof item?.path === "string"),
  ),
});

/** What we keep of one agent's history. Ids are hashes, and no text but skills' names and paths is kept. */
export type UsageState = v.InferOutput<typeof StateSchema>;
/** The uses and tokens of one skill, as the agent called it. */
export type RecordedSkill = v.InferOutput<typeof RecordedSkillSchema>;
export type Bookmark = v.InferOutput<typeof BookmarkSchema>;

/** The name of an agent's second profile holds a path, so its file is named by a hash. */
export function usageStatePath(host: Host, profile: string): string {
  return skrtPath(host, "state", "usage", `${profileFileName(profile)}.json`);
}

/** Throws on a damaged or newer file. */
export function parseUsage(path: string, text: string | undefined): UsageState {
  if (text === undefined)
    return {
      format: FORMAT,
      since: null,
      lastActive: null,
      projects: [],
      subjects: [],
      counters: [],
      sessions: [],
      bookmarks: [],
    };
  const check = (stored: unknown) => v.parse(StateSchema, stored, { abortEarly: true });
  return parseState(path, text, check, "Delete it to count afresh.");
}

/** Throws when the folder is read-only, before any waiting for a lock. */
export async function updateUsage(path: string, change: (text: string | undefined) => UsageState): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  accessSync(dirname(path), constants.W_OK);
  const { updateFile } = await import("../edits/update-file");
  await updateFile(path, (text) => JSON.stringify(change(text)), { mode: 0o600 });
}

/** There are thousands, so a bookmark is checked only when its file has changed. A damaged one means "start again". */
export function checkedBookmark(stored: Bookmark | undefined): Bookmark | undefined {
  return v.is(BookmarkSchema, stored) ? stored : undefined;
}

export function eachRow(rows: number[], visit: (id: number, at: number, value: number) => void): void {
  for (let index = 0; index < rows.length; index += 3) {
    visit(rows[index] ?? 0, rows[index + 1] ?? 0, rows[index + 2] ?? 0);
  }
}
