import { sum } from "../base/collections";
import { scoreGlosses, scoreKeywords } from "./bm25";
import { closenessOf, type Meaning } from "./closeness";
import { type Card, type Evidence, gatherEvidence } from "./evidence";
import { type Features, rankingFeatures, type Setting, type Signals, weigh } from "./features";
import { glossesOf } from "./glosses";
import type { Reading } from "./request";
import type { SkillIndex } from "./skill-index";
import { ENGLISH } from "./words";

/** The index, and a way to read a skill. A skill that may not be offered has no card. */
export interface Library<Held extends Card> {
  index: SkillIndex;
  cardOf(skill: number): Held | undefined;
}

export interface Candidate<Held extends Card> {
  skill: number;
  card: Held;
  signals: Signals;
  evidence: Evidence;
  /** Its place in the ranking, as a logit. */
  merit: number;
}

export interface Search {
  reading: Reading;
  meaning?: Meaning;
  /** How many skills to look at closely. */
  count: number;
  weights: Features;
  keywordScale: number;
  modelScale: number;
}

/** The merit that a skill loses for saying that it is not for this. It lets a close rival pass. */
const REFUSAL_COST = 2;

/** The merit that a skill gains when the request asks for it as a skill, by name. */
const CALL_BONUS = 5;

/** What glosses count for in choosing the candidates, beside 1 for the keywords and 1 for the vector. */
const GLOSS_SAY = 0.7;

/** For joining a promise and a position into one positive whole number, in which the earlier position wins a tie. */
const PROMISE_FLOOR = 100;
const PROMISE_STEPS = 1e4;
const POSITIONS = 0x10000;

/** Weighs every skill by its keywords and its vector, then reads the best for names, phrases and refusals. Best first. */
export function findCandidates<Held extends Card>(
  { index, cardOf }: Library<Held>,
  { reading, meaning, count, weights, keywordScale, modelScale }: Search,
): { setting: Setting; candidates: Candidate<Held>[] } {
  const typed = scoreKeywords(index, reading);
  const glossed = scoreGlosses(index, meaning ? glossesOf(index, reading, meaning) : []);
  const closeness = meaning ? closenessOf(meaning, typed.scores) : new Float32Array(index.size);
  const setting: Setting = {
    reading,
    meaning,
    skills: index.size,
    rarity: sum(typed.rarities, (rarity) => rarity),
    bestKeywords: highest(typed.scores),
    keywordScale,
    modelScale: meaning ? modelScale : 0,
  };
  const order = byPromise([
    { scores: typed.scores, scale: keywordScale },
    { scores: closeness, scale: setting.modelScale },
    { scores: glossed.scores, scale: setting.modelScale * GLOSS_SAY },
  ]);

  const chosen: { skill: number; card: Held }[] = [];
  for (let at = order.length - 1; at >= 0 && chosen.length < count; at--) {
    const skill = POSITIONS - 1 - ((order[at] as number) % POSITIONS);
    const hasEvidence = typed.scores[skill] || glossed.scores[skill] || (closeness[skill] as number) > 0;
    const card = hasEvidence ? cardOf(skill) : undefined;
    if (card) chosen.push({ skill, card });
  }
  const candidates = gatherEvidence(index, reading, chosen, { typed, glossed }).map((evidence, at) => {
    const { skill, card } = chosen[at] as (typeof chosen)[number];
    const signals = {
      keywords: typed.scores[skill] ?? 0,
      glosses: glossed.scores[skill] ?? 0,
      closeness: closeness[skill] ?? 0,
      cosine: meaning?.family === "other" ? 0 : meaning?.cosines[skill] || 0,
      sameLanguage: Number(reading.language !== ENGLISH && index.languages[skill] === reading.language),
    };
    return {
      skill,
      card,
      signals,
      evidence,
      merit: weigh(rankingFeatures(setting, signals, evidence), weights) + ruledMerit(evidence),
    };
  });
  return { setting, candidates: candidates.sort((a, b) => b.merit - a.merit || a.skill - b.skill) };
}

/**
 * A skill's promise is the sum of its scores, each as a share of the best of its kind. It is joined with the skill's
 * position into one number, so that a native sort orders them, the most promising last.
 */
function byPromise(witnesses: readonly { scores: Float32Array; scale: number }[]): Float64Array {
  const order = new Float64Array(witnesses[0]?.scores.length ?? 0);
  for (const { scores, scale } of witnesses) {
    const best = highest(scores);
    for (let at = 0; best > 0 && at < order.length; at++) {
      order[at] = (order[at] as number) + scale * Math.max((scores[at] as number) / best, -1);
    }
  }
  for (let at = 0; at < order.length; at++) {
    order[at] = Math.round(((order[at] as number) + PROMISE_FLOOR) * PROMISE_STEPS) * POSITIONS + POSITIONS - 1 - at;
  }
  return order.sort();
}

function highest(scores: Float32Array): number {
  let best = 0;
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) > best) best = scores[at] as number;
  return best;
}

/** What the user or the author said outright. The benchmark has too few such cases to fit. */
function ruledMerit({ named, refused }: Evidence): number {
  if (named?.called) return CALL_BONUS;
  return refused.length > 0 ? -REFUSAL_COST : 0;
}
