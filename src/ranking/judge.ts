// Stage 3: puts the candidates in order, and gives each a score from 0 to 100.

import { groupBy, sum } from "../base/collections";
import { isDescribing } from "./evidence";
import { contextFeatures, type Features, matchFeatures, weigh } from "./features";
import type { ParsedRequest, Purpose } from "./parse";
import type { Candidate, QueryContext, Retrieval } from "./retrieve";
import { CONFIDENT_FROM, EXACT_NAME, NO_MATCH_BELOW } from "./score";
import type { ModelFamily } from "./similarity";
import type { SkillMetadata } from "./skill-index";
import fitted from "./weights.json";
import { withoutSeparators } from "./words";

/** Linear models. `order` says which candidate is best, and the others how likely a candidate is to be right. */
export interface Weights {
  order: Features;
  /** For a request that sets a task of its own, often in its skill's own words. Without `turn`, it is for any prompt. */
  request: Features;
  /** For a turn in the middle of work, where most shared words are chance. Only the tuned model's hook has it. */
  turn?: Features;
}

/** `npm run fit` makes these weights. */
export const WEIGHTS: Record<ModelFamily | "keywords", Record<Purpose, Weights>> = fitted;

export interface Ordered<Skill extends SkillMetadata = SkillMetadata> {
  candidate: Candidate<Skill>;
  features: Features;
  rankScore: number;
}

export interface ScoredCandidate<Skill extends SkillMetadata = SkillMetadata> extends Candidate<Skill> {
  /** The log-odds that it is right, shifted so that the hook offers a skill from 0. */
  confidence: number;
  score: number;
}

/** The rank score that a skill loses for saying that it is not for this. It lets a close rival pass. */
const REFUSAL_COST = 2;
/** The rank score that a skill gains when the request asks for it by name. Its rivals lose their confidence by it. */
const REQUEST_BONUS = 5;
/** Of different skills with one name, the one with precedence stands for it unless another leads by this rank score. */
const CLEAR_LEAD = 2;
/** The least that a skill scores when the request asks for it by name. */
const REQUESTED_SCORE = 90;
/**
 * Confidences and their scores, joined by straight lines. Below "no match" the scale is stretched, so that a vague
 * request still lists its nearest skills above the default `min_score`.
 */
const SCALE = [
  [-14, 0],
  [-8, 10],
  [-1.8, NO_MATCH_BELOW],
  [0, CONFIDENT_FROM],
  [2, 76],
  [5, 90],
  [12, EXACT_NAME - 1],
] as const;

/** Returns one candidate for each name, best first. */
export function scoreCandidates<Skill extends SkillMetadata>(
  retrieval: Retrieval<Skill>,
  weights = WEIGHTS[retrieval.model?.family ?? "keywords"][retrieval.request.purpose],
): ScoredCandidate<Skill>[] {
  const { request } = retrieval;
  const ordered = sortByRankScore(retrieval, weights.order);
  let confidence = Number.POSITIVE_INFINITY;
  const scored = confidenceFeatures(retrieval, ordered).map((features, at) => {
    const { candidate } = ordered[at] as Ordered<Skill>;
    // A runner-up never gets more confidence than the skill above it.
    confidence = Math.min(confidence, confidenceOf(features, weights));
    return { ...candidate, confidence, score: scoreOf(confidence, candidate, request) };
  });
  // A skill with the request's name comes before one whose folder has it.
  const hasOwnName = ({ skill, named }: Candidate) =>
    Number(named === "exact" && withoutSeparators(skill.names[0] ?? "") === request.runs.join(""));
  return scored.sort((a, b) => b.score - a.score || hasOwnName(b) - hasOwnName(a));
}

/** Returns one candidate for each name, best first. */
export function sortByRankScore<Skill extends SkillMetadata>(
  retrieval: Retrieval<Skill>,
  weights: Features,
): Ordered<Skill>[] {
  const all = retrieval.candidates.map((candidate) => {
    const features = matchFeatures(retrieval, candidate);
    const stated = candidate.named === "requested" ? REQUEST_BONUS : candidate.refused.length > 0 ? -REFUSAL_COST : 0;
    return { candidate, features, rankScore: weigh(features, weights) + stated };
  });
  const byName = groupBy(all, ({ candidate }) => [candidate.skill.names[0] ?? ""]);
  return [...byName.values()]
    .map(chooseAmongNamesakes)
    .sort((a, b) => b.rankScore - a.rankScore || a.candidate.id - b.candidate.id);
}

/** Returns the features that confidence is weighed from, for the first `count` candidates. */
export function confidenceFeatures(context: QueryContext, ordered: readonly Ordered[], count?: number): Features[] {
  const best = ordered[0]?.rankScore ?? 0;
  const logTotal = Math.log(sum(ordered, ({ rankScore }) => Math.exp(rankScore - best)));
  return ordered.slice(0, count).map(({ candidate, features, rankScore }) => {
    const standing = { behind: best - rankScore, logShare: rankScore - best - logTotal };
    return Object.assign(contextFeatures(context, candidate, standing), features);
  });
}

/** Either kind of prompt may make a skill right. One model for both kinds would fit neither. */
function confidenceOf(features: Features, { request, turn }: Weights): number {
  return Math.max(weigh(features, request), turn ? weigh(features, turn) : Number.NEGATIVE_INFINITY);
}

/** Turns a confidence into a score. What the user or the author said outright holds whatever the confidence is. */
export function scoreOf(
  confidence: number,
  { named, refused, hits, isCoincidence }: Candidate,
  request: ParsedRequest,
): number {
  const score = onScale(confidence);
  if (named === "exact") return EXACT_NAME;
  if (named === "requested") return Math.max(score, REQUESTED_SCORE);
  if (refused.length > 0 || (isCoincidence && request.purpose === "hook")) return Math.min(score, CONFIDENT_FROM - 1);
  // Someone who searches for everyday words still expects the skills that are described in them.
  const hasEveryTerm =
    hits.length > 0 && hits.filter(({ place }) => isDescribing(place)).length === request.terms.length;
  return request.purpose === "search" && request.isKeywordList && hasEveryTerm
    ? Math.max(score, NO_MATCH_BELOW)
    : score;
}

function chooseAmongNamesakes<Skill extends SkillMetadata>(namesakes: Ordered<Skill>[]): Ordered<Skill> {
  const rankScore = Math.max(...namesakes.map((one) => one.rankScore));
  const named = namesakes.filter(({ candidate }) => candidate.named);
  const eligible = named.length > 0 ? named : namesakes.filter((one) => rankScore - one.rankScore < CLEAR_LEAD);
  return { ...eligible.reduce((first, one) => (one.candidate.id < first.candidate.id ? one : first)), rankScore };
}

function onScale(confidence: number): number {
  const [low, lowScore] = SCALE.findLast(([from]) => from <= confidence) ?? SCALE[0];
  const [high, highScore] = SCALE.find(([from]) => from > confidence) ?? [low, lowScore];
  return high === low ? lowScore : Math.floor(lowScore + ((highScore - lowScore) * (confidence - low)) / (high - low));
}
