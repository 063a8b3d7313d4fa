import { cpSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Host } from "../../src/base/host";
import { localModel } from "../../src/embedding/local";
import { DIST, type Scratch } from "../support/scratch";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "../fixtures", name), "utf8");

/** Training writes these, from the tuned model in float32. */
export const REFERENCES: { text: string; ids: number[]; vector: number[]; noSkill: number }[] = fixture(
  "tuned-vectors.jsonl",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export const MINILM_REFERENCE: { text: string; vector: number[] } = JSON.parse(fixture("minilm-vector.json"));

export function cosine(a: Float32Array, b: ArrayLike<number>): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? Number.NaN), 0);
}

export function load(host: Host, setting: string, workload?: "many") {
  return localModel(host, setting)?.load(workload) ?? Promise.reject(new Error("The model is off."));
}

/** A host whose install folder is a copy of the build, less the paths that match `without`. */
export function installCopy(home: Scratch, without: RegExp): Host {
  const installDir = home.path("install");
  cpSync(DIST, installDir, { recursive: true, filter: (path) => !without.test(relative(DIST, path)) });
  return { ...home.host, installDir };
}
