import { lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { HOUR_MS } from "../../base/time";
import type { Reader } from "../../cache/reader";
import { statOf } from "../../cache/trail";

/** Returns when the skill at `path` was put in its place. Editing or pulling it does not make it new. */
export function installedAt(reader: Reader, path: string, agentFolder: string): number {
  const births = [dirname(dirname(path)), agentFolder].flatMap((folder) => reader.stat(folder)?.birthtimeMs || []);
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false });
  return arrivalOf(folder, statOf(path)?.mtimeMs ?? 0, Math.min(...births));
}

/** `written` is the date of the skill's file, and `parentsCreated` that of the folders around it. */
export function arrivalOf(
  folder: Pick<Stats, "birthtimeMs" | "ctimeMs" | "mtimeMs"> | undefined,
  written: number,
  parentsCreated: number,
): number {
  if (!folder?.birthtimeMs) return written;
  // A move keeps the folder's birth, and so does a copy on macOS. Both leave a ctime that no write inside it explains.
  const placed = folder.ctimeMs > folder.mtimeMs + HOUR_MS ? folder.ctimeMs : folder.birthtimeMs;
  // What came with the folders around it, as from a backup, is as old as its files say.
  return placed > parentsCreated + HOUR_MS ? placed : Math.min(placed, written);
}
