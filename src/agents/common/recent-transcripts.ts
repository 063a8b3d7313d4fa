import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Reader } from "../../cache/reader";
import { statOf } from "../../cache/trail";
import { tryJson } from "./transcript-lines";

export interface Transcript {
  path: string;
  size: number;
  /** Each end of the file is read only once, and kept here. */
  windows?: Partial<Record<"start" | "end", Buffer>>;
}

/** This is enough for a session's opening, its listing included, or for its last few replies. */
const WINDOW_BYTES = 768 * 1024;
/** A session that ended before its first reply tells nothing, so the ones before it are tried too. */
const TRANSCRIPTS_TRIED = 3;
/** A transcript is larger than this once its first prompt has been sent. */
const JUST_BEGUN_BYTES = 4096;

/**
 * Finds the last-written transcripts in these folders. The files are not tracked as inputs of the cache. They change
 * with every turn, but what we take from them changes only with a new session, which changes its folder.
 */
export function newestTranscripts(reader: Reader, folders: readonly string[]): Transcript[] {
  const files = folders.flatMap((folder) =>
    reader.list(folder).flatMap(({ name }) => {
      const path = join(folder, name);
      const stats = name.endsWith(".jsonl") ? statOf(path) : undefined;
      return stats?.isFile() ? [{ path, size: stats.size, written: stats.mtimeMs }] : [];
    }),
  );
  const newest = files.sort((a, b) => b.written - a.written).slice(0, TRANSCRIPTS_TRIED);
  // A hook runs before its own session's listing is written.
  if (newest[0] && newest[0].size < JUST_BEGUN_BYTES) reader.stat(newest[0].path);
  return newest;
}

/**
 * Returns the first result of `pick` among the lines that hold `marker`, going inward from one end of each transcript.
 */
export function findInTranscripts<T>(
  transcripts: readonly Transcript[],
  end: "start" | "end",
  marker: string,
  pick: (line: unknown) => T | undefined,
): T | undefined {
  for (const transcript of transcripts) {
    transcript.windows ??= {};
    transcript.windows[end] ??= readWindow(transcript, end);
    const lines = linesWith(transcript.windows[end], marker);
    for (const line of end === "start" ? lines : lines.reverse()) {
      // A line may be incomplete at the window's edge, or while it is being written.
      const answer = pick(tryJson(String(line).trim()));
      if (answer !== undefined) return answer;
    }
  }
  return undefined;
}

function readWindow({ path, size }: Transcript, end: "start" | "end"): Buffer {
  const bytes = Buffer.allocUnsafe(Math.min(size, WINDOW_BYTES));
  try {
    const file = openSync(path, "r");
    try {
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, end === "start" ? 0 : size - bytes.length));
    } finally {
      closeSync(file);
    }
  } catch {
    // The usage report names unreadable transcripts.
    return Buffer.alloc(0);
  }
}

function linesWith(bytes: Buffer, marker: string): Buffer[] {
  const lines: Buffer[] = [];
  for (let at = bytes.indexOf(marker); at >= 0; ) {
    const newline = bytes.indexOf("\n", at);
    const end = newline < 0 ? bytes.length : newline;
    lines.push(bytes.subarray(bytes.lastIndexOf("\n", at) + 1, end));
    at = bytes.indexOf(marker, end);
  }
  return lines;
}
