import { join } from "node:path";
import type { Pooling } from "./vector";

// What the build writes under the install folder, and the program reads.

/** Texts are cut here, as attention is quadratic. */
export const MAX_TOKENS = 256;

/** The tuned model was trained on this much of a skill, and ranks no better for reading on. */
export const TUNED_SKILL_TOKENS = 96;

export const BUNDLED_FILES = {
  manifest: "model.json",
  graph: "model.onnx",
  vocabulary: "vocabulary.bin",
  /** Only the multilingual model has these: a graph from tokens' states to English words, and those words, one a line. */
  glossary: "glossary.onnx",
  glossaryWords: "glossary.txt",
};

/** The multilingual graph's second output, and the glossary's input: the state of each token, halfway through. */
export const TOKEN_STATES = "token_states";

/** The name that Transformers.js gives a graph's external data. */
export function weightsFile(graph: string): string {
  return `${graph}_data`;
}

export interface Manifest {
  key: string;
  pooling: Pooling;
  /** Only a tuned model has this head. */
  noSkill?: { vector: number[]; bias: number };
}

export function modelFolder(installDir: string, name: string): string {
  return join(installDir, "models", name);
}

/** `target` is `wasm`, or a platform and architecture such as `linux-x64`. */
export function runtimeFolder(installDir: string, target: string): string {
  return join(installDir, "runtime", target);
}

/** Whether a file or folder, given relative to the install folder, is of use on `target`. */
export function servesTarget(relativePath: string, target: string): boolean {
  const [top, runtime] = relativePath.split(/[\\/]/);
  return top !== "runtime" || runtime === undefined || runtime === "wasm" || runtime === target;
}
