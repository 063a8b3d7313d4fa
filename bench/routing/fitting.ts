import { groupBy } from "../../src/base/collections";
import { type Features, matchFeatures, weigh } from "../../src/ranking/features";
import { confidenceFeatures, scoreOf, sortByRankScore, type Weights } from "../../src/ranking/judge";
import type { Candidate, Retrieval } from "../../src/ranking/retrieve";
import { CONFIDENT_FROM, MAX_OFFERS } from "../../src/ranking/score";
import { NO_SKILL_SETS } from "./cases";
import { lowestLine, type Outcome, sessionShares, speaks } from "./measures";
import type { Recipe, Recipes } from "./recipes";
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

/** The small installations repeat the cases of the whole ones. */
const INSTALLATION_WEIGHTS = { whole: 1, "most used": 0.3, random: 0.4 };
/** It is beyond any confidence. */
const RULED = 100;

/** The order is fitted first, then each confidence with the line that 60 stands for. `start` only saves time. */
export function fitWeights(examples: readonly Example[], recipes: Recipes, start?: Weights): Weights {
  const order = fitChoices(
    examples.flatMap((example) => orderChoice(example, weightOf(example, recipes.order))),
    start?.order,
  );
  const shortlists = examples.map((example) => shortlist(example, order));
  const request = fitConfidence(shortlists, recipes.request, start?.request);
  if (!recipes.turn) return { order, request };
  return { order, request, turn: fitConfidence(shortlists, recipes.turn, start?.turn, request) };
}

function weightOf({ set, installation }: Example, setWeights: Recipe["sets"]): number {
  return (setWeights[set] ?? 0) * INSTALLATION_WEIGHTS[installation.kind];
}

function orderChoice({ retrieval, needs, installation }: Example, weight: number): Choice[] {
  const right = retrieval.candidates.map((candidate) => needs.includes(nameOf(candidate)));
  if (weight === 0 || installation.kind === "random" || !right.includes(true)) return [];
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

/** What `earlier` already offers wrongly counts toward the recipe's limit. */
function fitConfidence(shortlists: readonly Shortlist[], recipe: Recipe, start?: Features, earlier?: Features) {
  const choices = shortlists.flatMap((one) => confidenceChoices(one, recipe));
  const fitted = fitChoices(choices, start, recipe.reads);
  return { ...fitted, constant: (fitted.constant ?? 0) - lineFor(shortlists, fitted, recipe, earlier) };
}

/** One yes-or-no question for each skill that the hook could offer. */
function confidenceChoices({ example, best }: Shortlist, recipe: Recipe): Choice[] {
  const { set, needs, fine, avoid } = example;
  const firstNeeded = best.findIndex(({ candidate }) => needs.includes(nameOf(candidate)));
  function shareOf(name: string, place: number): number {
    if (avoid.includes(name)) return 1;
    if (!needs.includes(name) && !fine.includes(name)) return unlabelledWeight(example, recipe);
    if (set === "sessions" && recipe.onlyWrongTurns) return 0;
    // An agent needs one skill for a job, so a runner-up is worth offering only when it is the first that is needed.
    if (place > 0 && place !== firstNeeded) return recipe.spare;
    return needs.includes(name) ? 1 : recipe.fine;
  }
  return best.flatMap(({ candidate, features }, place) => {
    const name = nameOf(candidate);
    const weight = weightOf(example, recipe.sets) * shareOf(name, place);
    const isRight = needs.includes(name) || fine.includes(name);
    return candidate.named || weight === 0 ? [] : [yesOrNo(features, isRight, weight)];
  });
}

/** How much it counts that a skill has no label. A request names one right skill, and among many, others may be fine. */
function unlabelledWeight({ set, installation }: Example, { unlabelled }: Recipe): number {
  if (set === "sessions" || set === "gibberish" || NO_SKILL_SETS.includes(set)) return 1;
  if (set === "near-miss" || set === "search") return 0;
  return installation.index.size > 5 ? unlabelled : 0.5;
}

/** The confidence that a score of 60 is to stand for: the lowest that keeps every installation within its limit. */
function lineFor(shortlists: readonly Shortlist[], weights: Features, { limit }: Recipe, earlier?: Features): number {
  const sets = limit.of === "wrong" ? ["sessions"] : NO_SKILL_SETS;
  const counted = shortlists.filter(({ example }) => sets.includes(example.set));
  const lines = [...groupBy(counted, ({ example }) => [example.installation.title]).values()].map((group) => {
    const outcomes = group.map((one) => withConfidences(one, weights, earlier));
    const shareFrom = (line: number) =>
      limit.of === "wrong" ? sessionShares(outcomes, line).wrong : speaks(outcomes, line);
    return lowestLine(outcomes, (line) => shareFrom(line) <= limit.share);
  });
  return Math.max(...lines);
}

function withConfidences({ example, best }: Shortlist, weights: Features, earlier?: Features): Outcome {
  let confidence = Number.POSITIVE_INFINITY;
  const results = best.map(({ candidate, features }) => {
    confidence = Math.min(confidence, earlier && weigh(features, earlier) >= 0 ? RULED : weigh(features, weights));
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
