import type { Reading } from "./request";
import { ENGLISH } from "./words";

export type Family = "multilingual" | "minilm" | "other";

/** What a model makes of a request. */
export interface Meaning {
  family: Family;
  /** For each skill; NaN where it has no vector yet. */
  cosines: Float32Array;
  /** How much more it is like prompts that set a task than like those that need no skill. 0 where we cannot tell. */
  task: number;
  /** For each of its tokens, the English words that are nearest in meaning. */
  nearWords?: { word: string; cosine: number }[][];
}

/** For both bundled models, the way from a typical cosine to 1 is about ten times the scatter below it. */
const SCATTERS_TO_A_MATCH = 10;
/** With one skill, nothing shows what an unrelated skill would score. */
const LONE_BASELINE: Record<Family, number> = { multilingual: 0.28, minilm: 0.03, other: 0.5 };

/** How far each skill stands out from a typical one. */
export function closenessOf({ family, cosines }: Meaning, keywords: Float32Array): Float32Array {
  // NaN sorts last.
  const sorted = cosines.toSorted();
  let count = sorted.length;
  while (count > 0 && Number.isNaN(sorted[count - 1])) count--;
  const baseline = count > 1 ? (sorted[(count - 1) >> 1] as number) : LONE_BASELINE[family];
  // Each model crowds its cosines into a range of its own. The share of the way from typical to identical is comparable.
  // A model whose cosines scatter widely must stand out by more, or chance would pass for a match.
  const scatter = count > 3 ? baseline - (sorted[count >> 3] as number) : 0;
  const range = family === "other" ? Math.max(1 - baseline, SCATTERS_TO_A_MATCH * scatter, 0.02) : 1;
  const closeness = new Float32Array(cosines.length);
  for (let skill = 0; skill < cosines.length; skill++) {
    let cosine = cosines[skill] as number;
    // A skill that was just edited has no vector. It is taken to stand where its keywords put it.
    if (Number.isNaN(cosine))
      cosine = keywords[skill] ? (sorted[count - 1 - placeOf(keywords, skill)] ?? baseline) : baseline;
    closeness[skill] = (cosine - baseline) / range;
  }
  return closeness;
}

/** MiniLM knows only English, and its cosines for anything else are noise. */
export function understands(family: Family, { language }: Reading): boolean {
  return family !== "minilm" || language === ENGLISH;
}

function placeOf(scores: Float32Array, skill: number): number {
  let above = 0;
  for (let other = 0; other < scores.length; other++)
    if ((scores[other] as number) > (scores[skill] as number)) above++;
  return above;
}
