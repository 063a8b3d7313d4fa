import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep, setImmediate as yieldTurn } from "node:timers/promises";
import { checkSync, lock } from "proper-lockfile";
import { codeOf } from "../base/errors";
import type { Host } from "../base/host";
import { spawnSkrt } from "../base/spawn-skrt";
import type { Embedder } from "../embedding/embedder";
import type { Keywords } from "./keyword-index";
import type { Vectors } from "./vectors";

export type OnProgress = (done: number, total: number) => unknown;

export interface EmbeddingJob {
  vectors: Vectors;
  keywords: Keywords;
  embedder: Embedder;
  onProgress?: OnProgress;
}

/** The most work that a killed process loses. */
const SAVE_EVERY_MS = 1000;
const POLL_MS = 150;
/** The lock of a killed process is taken over after `stale` milliseconds. */
const LOCK = { realpath: false, stale: 5000 };

/** Embeds the skills that have no vector, until `deadline` on the clock of `performance.now`. */
export async function fillVectors(job: EmbeddingJob, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  const { vectors, keywords, embedder, onProgress } = job;
  const missing = vectors.missing();
  const hadFolder = existsSync(dirname(vectors.path));
  let savedAt = performance.now();
  let slowest = 0;
  try {
    for (let done = 0; done < missing.length && performance.now() + slowest < deadline; done += embedder.batchSize) {
      await onProgress?.(keywords.size - missing.length + done, keywords.size);
      const started = performance.now();
      const batch = missing.slice(done, done + embedder.batchSize);
      const made = await embedder.embedSkills(batch.map((skill) => keywords.passage(skill)));
      for (const [at, vector] of made.entries()) vectors.add(batch[at] ?? 0, vector);
      slowest = Math.max(slowest, performance.now() - started);
      // Whoever deletes the cache during a long job does not want it back.
      if (hadFolder && !existsSync(dirname(vectors.path))) return;
      if (performance.now() - savedAt > SAVE_EVERY_MS) {
        vectors.save();
        savedAt = performance.now();
      }
      await yieldTurn();
    }
  } finally {
    if (!hadFolder || existsSync(dirname(vectors.path))) vectors.save();
  }
  await onProgress?.(keywords.size - vectors.missing().length, keywords.size);
}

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

/** Leaves the remaining vectors to a process that ends when they are made. */
export function startBackgroundJob(host: Host): void {
  spawnSkrt(host, ["index", "--background"], { cwd: host.cwd, stdio: "ignore" }).unref();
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
