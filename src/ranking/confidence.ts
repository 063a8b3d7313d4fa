import { sum } from "../base/collections";
import type { Candidate } from "./candidates";
import { type Card, type Evidence, isDescribing } from "./evidence";
import { type Features, needFeatures, type Setting, suitFeatures, weigh } from "./features";
import type { Reading } from "./request";
import { CONFIDENT_FROM, EXACT_NAME, NO_MATCH_BELOW } from "./score";
import type { Weights } from "./weights";

export interface Scored<Held extends Card> extends Candidate<Held> {
  score: number;
}

/** Of different skills with one name, the one with precedence stands for it unless another leads by this much merit. */
const CLEAR_LEAD = 2;
/** What a runner-up's logit loses for each point of merit behind the best. Lower lets more rivals pass 60 together. */
const RUNNER_UP_SLOPE = 0.6;
/** Few skills can all be the one: each place past this many costs a little more. */
const RIVALS = 3;
const CROWDING = 0.5;
/** However sure we are of the best skill, a runner-up starts from no higher than this logit. */
const RUNNER_UP_START = 3;
/** The least that a skill scores when the request asks for it as a skill, by name. */
const CALLED_SCORE = 90;
/** What a skill's suit gains as its library grows from 50 skills to 500. */
const LARGE_LIBRARY_CREDIT = 1;
/**
 * Logits and their scores, joined by straight lines. The fit puts 0 where the hook should start to speak. Below "no
 * match" the scale is stretched, so that a vague request still lists its nearest skills above the default `min_score`.
 */
const SCALE = [
  [-16, 0],
  [-10, 10],
  [-1.8, NO_MATCH_BELOW],
  [0, CONFIDENT_FROM],
  [2, 76],
  [5, 90],
  [12, EXACT_NAME - 1],
] as const;

/** One candidate for each name, best first. */
export function onePerName<Held extends Card>(candidates: readonly Candidate<Held>[]): Candidate<Held>[] {
  const named = new Map<string | undefined, Candidate<Held>>();
  for (const candidate of candidates) {
    const best = named.get(candidate.card.names[0]);
    if (!best) named.set(candidate.card.names[0], candidate);
    else if (candidate.skill < best.skill && best.merit - candidate.merit < CLEAR_LEAD) {
      named.set(candidate.card.names[0], { ...best, skill: candidate.skill, card: candidate.card });
    }
  }
  return [...named.values()];
}

export function featuresOfBest(setting: Setting, candidates: readonly Candidate<Card>[]): Features | undefined {
  const [best] = candidates;
  if (!best) return undefined;
  const lead = 1 / sum(candidates, ({ merit }) => Math.exp(merit - best.merit));
  return needFeatures(setting, suitFeatures(setting, best.signals, best.evidence), lead);
}

/**
 * A score is high when the request wants a skill and this one suits it. Runners-up follow the best at their distance in
 * the ranking, and scores never rise down the list.
 */
export function scoreCandidates<Held extends Card>(
  setting: Setting,
  candidates: readonly Candidate<Held>[],
  weights: Weights,
): Scored<Held>[] {
  const need = weigh(featuresOfBest(setting, candidates) ?? {}, weights.need);
  let logit = need;
  return candidates.map((candidate, at) => {
    const { signals, evidence, merit } = candidate;
    const behind = (candidates[0]?.merit ?? 0) - merit;
    const followed =
      at === 0
        ? need
        : Math.min(need, RUNNER_UP_START) - RUNNER_UP_SLOPE * behind - CROWDING * Math.max(at + 1 - RIVALS, 0);
    logit = Math.min(logit, followed, suitOf(setting, suitFeatures(setting, signals, evidence), weights.suit));
    return { ...candidate, score: ruled(scoreOf(logit), setting.reading, evidence) };
  });
}

/** The larger a library, the likelier that some skill in it was made for the request. */
export function suitOf({ skills }: Pick<Setting, "skills">, features: Features, weights: Features): number {
  return weigh(features, weights) + LARGE_LIBRARY_CREDIT * Math.min(Math.max(Math.log10(skills / 50), 0), 1);
}

/** What holds whatever the fitted models say. */
function ruled(score: number, { isSearch, terms }: Reading, { named, refused, hits }: Evidence): number {
  if (named?.called) return Math.max(score, CALLED_SCORE);
  if (refused.length > 0) return Math.min(score, CONFIDENT_FROM - 1);
  // Someone who searches for everyday words still expects the skills that are described in them.
  const described = hits.filter(({ place }) => isDescribing(place));
  return isSearch && terms.length > 0 && described.length === terms.length ? Math.max(score, NO_MATCH_BELOW) : score;
}

function scoreOf(logit: number): number {
  const [lowLogit, lowScore] = SCALE.findLast(([from]) => from <= logit) ?? SCALE[0];
  const high = SCALE.find(([from]) => from > logit);
  if (!high || high[0] === lowLogit) return lowScore;
  return Math.floor(lowScore + ((high[1] - lowScore) * (logit - lowLogit)) / (high[0] - lowLogit));
}
