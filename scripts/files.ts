import { constants, copyFileSync, mkdirSync, renameSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Copies a file unless the copy is current. The new file takes the old one's place in one step, because a running
 * `skrt` has the old one mapped into memory.
 */
export function syncFile(from: string, to: string): void {
  const source = statSync(from);
  const copy = statSync(to, { throwIfNoEntry: false });
  if (copy?.size === source.size && Math.abs(copy.mtimeMs - source.mtimeMs) < 2) return;
  const draft = `${to}.${process.pid}.tmp`;
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, draft, constants.COPYFILE_FICLONE);
  utimesSync(draft, source.atime, source.mtime);
  renameSync(draft, to);
}
