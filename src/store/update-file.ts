import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { messageOf, UserError } from "./errors";
import { readIfPresent } from "./read-file";

/** Runs `work` while no other process of ours holds the lock for `path`. A killed holder's lock expires. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  let release: () => Promise<void>;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const retries = { retries: 200, minTimeout: 5, maxTimeout: 100, randomize: true };
    release = await lock(path, { realpath: false, stale: 5000, retries });
  } catch (error) {
    throw new UserError(`Cannot lock ${path}: ${messageOf(error)}`);
  }
  try {
    return await work();
  } finally {
    await release();
  }
}

/** A locked, atomic edit. `undefined` stands for "no file", both into `change` and out of it. */
export function updateFile(
  path: string,
  change: (text: string | undefined) => string | undefined,
  options: { mode?: number } = {},
): Promise<void> {
  return withLock(path, () => {
    const before = readIfPresent(path);
    const after = change(before);
    if (after === before) return;
    try {
      if (after === undefined) rmSync(path);
      else writeFileAtomic.sync(path, after, options);
    } catch (error) {
      throw new UserError(`Cannot write ${path}: ${messageOf(error)}`);
    }
  });
}
