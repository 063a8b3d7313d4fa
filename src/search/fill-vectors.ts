import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Host } from "../base/host";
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

/** Leaves the remaining vectors to a process that ends when they are made. */
export async function startBackgroundJob(host: Host): Promise<void> {
  const { spawnSkrt } = await import("../base/spawn-skrt");
  spawnSkrt(host, ["index", "--background"], { cwd: host.cwd, stdio: "ignore" }).unref();
}
