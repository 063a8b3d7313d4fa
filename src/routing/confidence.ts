import type { Candidate } from "./candidates";
import type { Card } from "./evidence";
import { confidenceFeatures, type Features, refusedShare, type Setting, sum, weigh } from "./features";
import { CONFIDENT_FROM, EXACT_NAME } from "./score";

export interface Scored<Held extends Card> extends Candidate<Held> {
  score: number;
}

/** Of different skills with one name, the one with precedence stands for it unless another leads by this much merit. */
const CLEAR_LEAD = 2;
/** What a runner-up's logit loses for each point of merit behind the best. Lower lets more rivals pass 60 together. */
const RUNNER_UP_SLOPE = 0.35;
/** However sure we are of the best skill, a runner-up starts from no higher than this logit. */
const RUNNER_UP_START = 1.6;
/** A skill is never confident of a request when this much of what they share is what it says it is not for. */
const REFUSES_FROM = 0.4;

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
  return confidenceFeatures(setting, best.signals, best.evidence, lead);
}

/** The best skill's score says whether anything fits. The others follow it at their distance in the ranking. */
export function scoreCandidates<Held extends Card>(
  setting: Setting,
  candidates: readonly Candidate<Held>[],
  weights: Features,
): Scored<Held>[] {
  const logit = weigh(featuresOfBest(setting, candidates) ?? {}, weights);
  return candidates.map((candidate, at) => {
    const behind = (candidates[0]?.merit ?? 0) - candidate.merit;
    const own = at === 0 ? logit : Math.min(logit, RUNNER_UP_START) - RUNNER_UP_SLOPE * behind;
    const ceiling = refusedShare(candidate.evidence) >= REFUSES_FROM ? CONFIDENT_FROM - 1 : EXACT_NAME - 1;
    return { ...candidate, score: Math.min(Math.round(100 / (1 + Math.exp(-own))), ceiling) };
  });
}
