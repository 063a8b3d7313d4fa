import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { hostname, uptime } from "node:os";
import { dirname, resolve } from "node:path";
import { lock } from "proper-lockfile";
import { codeOf, messageOf, UserError } from "../base/errors";
import { readIfPresent } from "../base/read-file";
import { whenNotInUse } from "./in-use";

/**
 * Runs `work` while no other process of ours holds the lock for `path`. A lock that is not refreshed expires, as its
 * holder was probably killed. With `whileAlive`, the holder names its process, and keeps the lock even when suspended.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>, { whileAlive = false } = {}): Promise<T> {
  const release = await acquire(path);
  try {
    if (whileAlive) replaceFile(path + HOLDER, JSON.stringify({ machine: hostname(), pid: process.pid }));
    return await work();
  } finally {
    if (whileAlive) rmSync(path + HOLDER, { force: true });
    // Releasing fails only if the lock has expired, and then there is nothing to release.
    await release().catch(() => {});
  }
}

/**
 * Makes a locked, atomic edit that keeps the file's mode and owner, and writes through a link. `undefined` stands for
 * "no file", both into `change` and out of it. `change` may run more than once.
 */
export function updateFile(
  path: string,
  change: (text: string | undefined) => string | undefined,
  options: { mode?: number } = {},
): Promise<void> {
  return withLock(path, () => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = readIfPresent(path);
      const after = change(before);
      if (after === before) return;
      assertEditable(path);
      // The file's own program knows nothing of our lock.
      if (replaceFile(path, after, { ...options, onlyIf: () => readIfPresent(path) === before })) return;
    }
    throw new UserError(`Cannot write ${path}: another program keeps changing it.`);
  });
}

/**
 * This is the atomic write of `updateFile`, for a caller that holds a lock already. write-file-atomic will not do: on a
 * full disk it takes a short write for a whole one, and a kill leaves its draft behind under a name that nobody knows.
 * `onlyIf` is asked at the last moment, and the result says whether it agreed.
 */
export function replaceFile(
  path: string,
  text: string | undefined,
  options: { mode?: number; onlyIf?(): boolean } = {},
): boolean {
  try {
    const target = followLinks(path);
    const draft = target + DRAFT;
    const old = statSync(target, { throwIfNoEntry: false });
    const mode = options.mode ?? old?.mode;
    rmSync(draft, { force: true });
    try {
      if (text !== undefined) {
        writeFileSync(draft, text, { flag: "wx", mode, flush: true });
        if (mode !== undefined) chmodSync(draft, mode);
        if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
      }
      return whenNotInUse(() => {
        if (options.onlyIf?.() === false) return false;
        if (text === undefined) rmSync(target, { force: true });
        else renameSync(draft, target);
        return true;
      });
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Clears the lock and the draft that a killed edit of `path` left behind. */
export async function clearKilledEdit(path: string): Promise<void> {
  const draft = followLinks(path) + DRAFT;
  if (existsSync(draft) || existsSync(path + LOCK)) await withLock(path, () => rmSync(draft, { force: true }));
}

/** An atomic write replaces the file, so it would succeed on one that its owner has made read-only. */
export function assertEditable(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if ((stats.mode & 0o222) === 0) throw new UserError(`${path} is read-only, so it is left alone.`);
  if (!isUtf8(readFileSync(path))) throw new UserError(`${path} is not UTF-8 text, so it is left alone.`);
}

/** The suffix is not `.lock`, because Copilot CLI keeps a file of that name beside its settings. */
const LOCK = ".skrt-lock";
const HOLDER = ".skrt-holder";
const DRAFT = ".skrt-draft";
const MAX_ATTEMPTS = 5;
const LOCK_STALE_MS = 5000;
const LOCK_WAIT_MS = 60_000;
/** A live holder that has not refreshed its lock for this long is suspended, and not merely busy. */
const SUSPENDED_AFTER_MS = 15_000;

/** Waits only for another holder: a folder that cannot be written fails at once. */
async function acquire(path: string): Promise<() => Promise<void>> {
  for (const started = Date.now(); ; ) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      const holder = liveHolder(path);
      if (holder && holder.idleMs > SUSPENDED_AFTER_MS)
        throw new Error(`another skrt (process ${holder.pid}) is suspended in the middle of a plan. Resume or end it.`);
      return await lock(path, {
        lockfilePath: path + LOCK,
        realpath: false,
        stale: holder ? Number.MAX_SAFE_INTEGER : LOCK_STALE_MS,
        update: LOCK_STALE_MS / 2,
        onCompromised: () => {},
      });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || Date.now() - started > LOCK_WAIT_MS)
        throw new UserError(`Cannot write ${path}: ${messageOf(error)}`);
      await new Promise((wake) => setTimeout(wake, 10 + Math.random() * 40));
    }
  }
}

/** Finds the process that holds the lock, if it still runs. A process id from before the last boot means nothing. */
function liveHolder(path: string): { pid: number; idleMs: number } | undefined {
  try {
    const { machine, pid } = JSON.parse(readFileSync(path + HOLDER, "utf8"));
    const idleMs = Date.now() - statSync(path + LOCK).mtimeMs;
    return machine === hostname() && idleMs < uptime() * 1000 && process.kill(pid, 0) ? { pid, idleMs } : undefined;
  } catch {
    return undefined;
  }
}

/** Unlike `realpath`, this also follows a link whose target does not exist yet. */
function followLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
