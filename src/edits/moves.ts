import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { codeOf, messageOf, UserError } from "../base/errors";
import type { Change, MoveChange } from "./change";
import { whenNotInUse } from "./in-use";

/** Tells whether anything is at `path`, a broken link included. */
export function isTaken(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** Resolves the links in as much of a path as exists. */
export function physicalPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(physicalPath(dirname(path)), basename(path));
}

/** Returns a link's target as written, or undefined if the path is not a link. */
export function linkTarget(path: string): string | undefined {
  return isTaken(path) && lstatSync(path).isSymbolicLink() ? readlinkSync(path) : undefined;
}

export function canShelve({ from, to, link }: MoveChange): boolean {
  if (link) return linkTarget(from) === link.written;
  return isTaken(from) && !isTaken(to);
}

/** A skill is never moved back onto something else that has taken its place. */
export function canUnshelve({ from, to, link }: MoveChange): boolean {
  return isTaken(to) && (!isTaken(from) || (link !== undefined && linkTarget(from) === link.written));
}

/** Finds the move that cannot be reversed, because something else has taken the skill's place. */
export function blockedMove({ changes }: { changes: readonly Change[] }): MoveChange | undefined {
  return changes.filter((change) => change.kind === "move").find((move) => isTaken(move.to) && !canUnshelve(move));
}

/** At each moment of a move, the skill is whole in at least one of its two places. */
export function move(change: MoveChange, direction: "add" | "remove"): void {
  const [source, target] = direction === "add" ? [change.from, change.to] : [change.to, change.from];
  try {
    mkdirSync(dirname(target), { recursive: true });
    if (!change.link) {
      moveFolder(source, target);
      return;
    }
    // A relative link would break in another folder, so it is made anew.
    const leadsTo = direction === "add" ? change.link.shelved : change.link.written;
    if (!isTaken(target)) symlinkSync(leadsTo, target, isAbsolute(leadsTo) ? "junction" : "dir");
    unlinkSync(source);
  } catch (error) {
    throw new UserError(`Cannot move ${source} to ${target}: ${messageOf(error)}`);
  }
}

/** Removes what a killed move between two disks left behind, which is never more than a partial or spare copy. */
export function clearKilledMove({ from, to }: MoveChange): void {
  for (const path of [from, to]) rmSync(dirname(scratchFor(path)), { recursive: true, force: true });
}

function moveFolder(source: string, target: string): void {
  try {
    whenNotInUse(() => renameSync(source, target));
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    try {
      // Without a filter, Node 22 on Windows copies in native code, which crashes on a letter outside ASCII.
      const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: () => true };
      cpSync(source, scratchFor(target), options);
      whenNotInUse(() => renameSync(scratchFor(target), target));
      mkdirSync(dirname(scratchFor(source)), { recursive: true });
      whenNotInUse(() => renameSync(source, scratchFor(source)));
    } finally {
      clearKilledMove({ kind: "move", from: source, to: target });
    }
  }
}

/** The scratch folder is on the same disk as `path`, and too deep for an agent to take it for a skill. */
function scratchFor(path: string): string {
  return join(dirname(path), ".skrt-moving", basename(path));
}
