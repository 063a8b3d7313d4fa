import { groupBy } from "../../src/base/collections";
import { type Features, matchFeatures, weigh } from "../../src/ranking/features";
import { confidenceFeatures, scoreOf, sortByRankScore, type Weights } from "../../src/ranking/judge";
import type { Purpose } from "../../src/ranking/parse";
import type { Candidate, Retrieval } from "../../src/ranking/retrieve";
import { CONFIDENT_FROM, MAX_OFFERS } from "../../src/ranking/score";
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
  search: { sessions: 0.15, requests: 0.5, typed: 1.5, "requests-intl": 0.4, "near-miss": 0.3, search: 0.15 },
  hook: {
    requests: 3,
    typed: 4,
    "requests-intl": 0.05,
    "typed-intl": 0.2,
    "near-miss": 0.2,
    "no-skill": 0.4,
    "typed-none": 0.4,
    search: 0,
    gibberish: 0.3,
  },
};
/** The hook's order is fitted on the same mix as a search's, but with real prompts counting this much. */
const SESSIONS_IN_HOOK_ORDER = 1.2;
/** Few real prompts in the data are in other languages, so with these the hook would speak more freely in those. */
const NOT_FOR_THE_HOOK = ["foreign", "foreignSimilarity", "sameLanguage"];
/** The small installations repeat the cases of the whole ones. */
const INSTALLATION_WEIGHTS = { whole: 1, "most used": 0.3, random: 0.4 };
/** An offer that is fine counts for this much of one that is needed. */
const FINE = 0.3;
/** The share of real prompts on which the hook may offer a wrong skill. It leaves room for other people's prompts. */
const WRONG = 0.03;
/** The share of prompts that need no skill which a search may score 60 or more. */
const FALSE_ALARMS = 0.04;
/** It is beyond any confidence. */
const RULED = 100;

/**
 * The order is fitted first, then the confidence, then the line that 60 stands for. `start` only saves time.
 */
export function fitWeights(examples: readonly Example[], purpose: Purpose, start?: Weights): Weights {
  const weightOf = ({ set, installation }: Example) =>
    (SET_WEIGHTS[purpose][set] ?? 1) * INSTALLATION_WEIGHTS[installation.kind];
  const counted = examples.filter((example) => weightOf(example) > 0);
  const order = fitChoices(
    counted.flatMap((example) => orderChoice(example, purpose)),
    start?.order,
  );
  const shortlists = counted.map((example) => shortlist(example, order));
  const choices = shortlists.flatMap((one) => confidenceChoices(one, weightOf(one.example)));
  const confidence = fitChoices(choices, start?.confidence, purpose === "hook" ? NOT_FOR_THE_HOOK : []);
  const line = lineFor(shortlists, confidence, purpose);
  return { order, confidence: { ...confidence, constant: (confidence.constant ?? 0) - line } };
}

function orderChoice({ retrieval, set, needs, installation }: Example, purpose: Purpose): Choice[] {
  const setWeight = set === "sessions" && purpose === "hook" ? SESSIONS_IN_HOOK_ORDER : (SET_WEIGHTS.search[set] ?? 1);
  const weight = setWeight * INSTALLATION_WEIGHTS[installation.kind];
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
  return installation.index.size > 5 ? 0.05 : 0.5;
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
    // A rule may put a skill on one side of 60 whatever its confidence.
    const passes = (at: number) => scoreOf(at, candidate, example.retrieval.request) >= CONFIDENT_FROM;
    const ruled = passes(-RULED) ? RULED : passes(RULED) ? confidence : -RULED;
    return { name: nameOf(candidate), score: ruled };
  });
  return { ...example, results };
}

function nameOf({ skill }: Candidate): string {
  return skill.names[0] ?? "";
}
