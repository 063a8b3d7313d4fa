import { ENGLISH } from "../base/language";
import type { Intent } from "./intent";
import type { ParsedRequest } from "./parse";

/** Each bundled model has weights of its own. Any other model is `other`. */
export type ModelFamily = "multilingual" | "minilm" | "other";

/** What an embedding model says about a request. */
export interface ModelOutput {
  family: ModelFamily;
  /** The request's cosine to each skill, or NaN where a skill has no vector yet. */
  cosines: Float32Array;
  /** The cosine that a skill must pass to be likelier than no skill at all. Only the tuned model knows it. */
  noSkillCosine?: number;
  /** Says how near a skill lies to prompts that need none. That is high for a skill of everyday work. */
  generality?(skill: number): number;
  intent?: Intent;
  /** For each of the request's tokens, the English words that are nearest in meaning. */
  nearWords?: { word: string; cosine: number }[][];
}

/** For both bundled models, the way from a typical cosine to 1 is about ten times the scatter below it. */
const SCATTERS_TO_A_MATCH = 10;
/** The typical cosine of an unrelated skill, for a library that is too small to show it. */
const TYPICAL_COSINE: Record<ModelFamily, number> = { multilingual: 0.55, minilm: 0.03, other: 0.5 };

/**
 * Returns each skill's cosine, and its similarity: 0 for a typical skill, and 1 for the same text. Each model crowds
 * its cosines into a range of its own, and the similarity makes them comparable.
 */
export function similarities(
  { family, cosines: stored }: ModelOutput,
  keywordScores: Float32Array,
): Record<"cosines" | "similarity", Float32Array> {
  // NaN sorts last.
  const sorted = stored.toSorted();
  let count = sorted.length;
  while (count > 0 && Number.isNaN(sorted[count - 1])) count--;
  const typical = count > 1 ? (sorted[(count - 1) >> 1] as number) : TYPICAL_COSINE[family];
  // Under a model whose cosines scatter widely a skill must stand out by more, or chance would pass for a match.
  const scatter = family === "other" && count > 3 ? typical - (sorted[count >> 3] as number) : 0;
  const range = Math.max(1 - typical, SCATTERS_TO_A_MATCH * scatter, 0.02);
  // A skill that was just edited has no vector. It is taken to stand where its keywords put it.
  const standIn = (id: number) => (keywordScores[id] ? sorted[count - 1 - countAbove(keywordScores, id)] : undefined);
  const cosines = stored.map((cosine, id) => (Number.isNaN(cosine) ? (standIn(id) ?? typical) : cosine));
  return { cosines, similarity: cosines.map((cosine) => (cosine - typical) / range) };
}

/** MiniLM knows only English, and its cosines for anything else are noise. */
export function understands(family: ModelFamily, { language }: ParsedRequest): boolean {
  return family !== "minilm" || language === ENGLISH;
}

function countAbove(scores: Float32Array, id: number): number {
  return scores.filter((score) => score > (scores[id] as number)).length;
}
