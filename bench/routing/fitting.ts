import { groupBy } from "../../src/base/collections";
import { type Features, matchFeatures, weigh } from "../../src/ranking/features";
import { confidenceFeatures, sortByRankScore, type Weights } from "../../src/ranking/judge";
import type { Purpose } from "../../src/ranking/parse";
import type { Candidate, Retrieval } from "../../src/ranking/retrieve";
import { MAX_OFFERS } from "../../src/ranking/score";
import { NO_SKILL_SETS } from "./cases";
import { lowestLine, type Outcome, sessionShares, speaks } from "./measures";
import { type Choice, fitChoices, yesOrNo } from "./regression";
import type { Trial } from "./trials";

/** A trial with its candidates, which no weight changes. */
export interface Example extends Trial {
  retrieval: Retrieval;
}

/** An example with the candidates that the hook could offer, best first. */
interface Shortlist {
  example: Example;
  best: { candidate: Candidate; features: Features }[];
}

/** How much the cases of a set count in the fit, where that is not 1. */
const SET_WEIGHTS: Record<Purpose, Record<string, number>> = {
  search: { sessions: 0.3, requests: 0.5, "requests-intl": 0.15, "near-miss": 0.3, search: 0.15 },
  hook: {
    requests: 0.3,
    "requests-intl": 0.05,
    typed: 0.5,
    "typed-intl": 0.3,
    "near-miss": 0.2,
    search: 0,
    gibberish: 0.3,
  },
};
/** The small installations repeat the cases of the whole ones. */
const INSTALLATION_WEIGHTS = { whole: 1, "most used": 0.3, random: 0.15 };
/** An offer that is fine counts for this much of one that is needed. */
const FINE = 0.5;
/** The share of real prompts on which the hook may offer a wrong skill. It leaves room for other people's prompts. */
const WRONG = 0.03;
/** The share of prompts that need no skill which a search may score 60 or more. */
const FALSE_ALARMS = 0.04;

/**
 * The order is fitted first, then the confidence, then the line that 60 stands for. `start` only saves time.
 */
export function fitWeights(examples: readonly Example[], purpose: Purpose, start?: Weights): Weights {
  const weightOf = ({ set, installation }: Example) =>
    (SET_WEIGHTS[purpose][set] ?? 1) * INSTALLATION_WEIGHTS[installation.kind];
  const counted = examples.filter((example) => weightOf(example) > 0);
  const order = fitChoices(
    counted.flatMap((example) => orderChoice(example, weightOf(example))),
    start?.order,
  );
  const shortlists = counted.map((example) => shortlist(example, order));
  const choices = shortlists.flatMap((one) => confidenceChoices(one, weightOf(one.example)));
  const confidence = fitChoices(choices, start?.confidence);
  const line = lineFor(shortlists, confidence, purpose);
  return { order, confidence: { ...confidence, constant: (confidence.constant ?? 0) - line } };
}

function orderChoice({ retrieval, needs, installation }: Example, weight: number): Choice[] {
  const right = retrieval.candidates.map((candidate) => needs.includes(nameOf(candidate)));
  if (installation.kind === "random" || !right.includes(true)) return [];
  return [{ options: retrieval.candidates.map((candidate) => matchFeatures(retrieval, candidate)), right, weight }];
}

function shortlist(example: Example, order: Features): Shortlist {
  const ordered = sortByRankScore(example.retrieval, order);
  const features = confidenceFeatures(example.retrieval, ordered, MAX_OFFERS);
  return {
    example,
    best: features.map((features, at) => ({ features, candidate: ordered[at]?.candidate as Candidate })),
  };
}

/** One yes-or-no question for each skill that the hook could offer. */
function confidenceChoices({ example, best }: Shortlist, weight: number): Choice[] {
  const { needs, fine, avoid } = example;
  return best.flatMap(({ candidate, features }) => {
    const name = nameOf(candidate);
    const isRight = needs.includes(name) || fine.includes(name);
    const share = needs.includes(name) || avoid.includes(name) ? 1 : isRight ? FINE : unlabelledWeight(example);
    return candidate.named || share === 0 ? [] : [yesOrNo(features, isRight, weight * share)];
  });
}

/** How much it counts that a skill has no label. A request names one right skill, and among many, others may be fine. */
function unlabelledWeight({ set, installation }: Example): number {
  if (set === "sessions" || set === "gibberish" || NO_SKILL_SETS.includes(set)) return 1;
  if (set === "near-miss" || set === "search") return 0;
  return installation.index.size > 5 ? 0.2 : 1;
}

/** The confidence that a score of 60 is to stand for: the lowest that keeps every installation within its limit. */
function lineFor(shortlists: readonly Shortlist[], weights: Features, purpose: Purpose): number {
  const sets = purpose === "hook" ? ["sessions"] : NO_SKILL_SETS;
  const counted = shortlists.filter(({ example }) => sets.includes(example.set));
  const lines = [...groupBy(counted, ({ example }) => [example.installation.title]).values()].map((group) => {
    const outcomes = group.map((one) => withConfidences(one, weights));
    const isWithinLimit = (line: number) =>
      purpose === "hook" ? sessionShares(outcomes, line).wrong <= WRONG : speaks(outcomes, line) <= FALSE_ALARMS;
    return lowestLine(outcomes, isWithinLimit);
  });
  return Math.max(...lines);
}

function withConfidences({ example, best }: Shortlist, weights: Features): Outcome {
  let confidence = Number.POSITIVE_INFINITY;
  const results = best.map(({ candidate, features }) => {
    confidence = Math.min(confidence, weigh(features, weights));
    return { name: nameOf(candidate), score: candidate.named ? Number.POSITIVE_INFINITY : confidence };
  });
  return { ...example, results };
}

function nameOf({ skill }: Candidate): string {
  return skill.names[0] ?? "";
}
