// One process at a time makes an embedder's missing vectors.

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkSync, lock } from "proper-lockfile";
import { codeOf } from "../base/errors";
import { type EmbeddingJob, fillVectors } from "./fill-vectors";
import type { Vectors } from "./vectors";

const POLL_MS = 150;
/** The lock of a killed process is taken over after `stale` milliseconds. */
const LOCK = { realpath: false, stale: 5000 };

/** Makes every missing vector under the lock. While another process holds it, this waits for that one or gives up. */
export async function finishVectors(job: EmbeddingJob, whenBusy: "follow" | "leave"): Promise<void> {
  const { vectors, keywords, onProgress } = job;
  while (vectors.missing().length > 0) {
    const release = await tryLock(vectors.path);
    if (release) {
      vectors.reload();
      return fillVectors(job).finally(release);
    }
    if (whenBusy === "leave") return;
    await onProgress?.(keywords.size - vectors.missing().length, keywords.size);
    await sleep(POLL_MS);
    vectors.reload();
  }
}

export function isBeingFilled(vectors: Vectors): boolean {
  try {
    return checkSync(vectors.path, LOCK);
  } catch {
    return false;
  }
}

/**
 * Returns undefined while another process holds the lock. Where no lock can be made nothing is stored, so none is
 * needed.
 */
async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const release = await lock(path, { ...LOCK, onCompromised: () => {} });
    return () => release().catch(() => {});
  } catch (error) {
    return codeOf(error) === "ELOCKED" ? undefined : async () => {};
  }
}
