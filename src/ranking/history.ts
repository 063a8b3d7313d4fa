// The learned part of stage 4: what the user did with a skill before moves the confidence in it.

import { sum } from "../base/collections";
import fitted from "./history-weights.json";
import { type ScoredCandidate, scoreOf } from "./judge";
import type { QueryContext } from "./retrieve";
import { CONFIDENT_FROM, NO_MATCH_BELOW } from "./score";
import type { SkillMetadata } from "./skill-index";

/** One session in which something happened to a skill. */
export interface PastEvent {
  daysAgo: number;
  /** Whether it was in the project that the request comes from. */
  here: boolean;
}

export interface SkillHistory {
  uses: readonly PastEvent[];
  /** Offers that the agent did not take. */
  ignored: readonly PastEvent[];
}

/** By a skill's name or its folder's. */
export type History = ReadonlyMap<string, SkillHistory>;

/** What each part of a history can add to a confidence, or for `ignored` take away. `npm run fit` finds them. */
export type HistoryWeights = Record<"used" | "habit" | "ignored", number>;

/** How far history moved a score, and the counts of sessions and offers behind that. */
export interface HistoryEffect {
  points: number;
  usesHere: number;
  usesElsewhere: number;
  ignored: number;
}

export type WithHistory<Skill extends SkillMetadata> = ScoredCandidate<Skill> & { effect?: HistoryEffect };

/** An event counts half as much after this long. */
const HALF_LIFE_DAYS = 30;
/** This many recent sessions make half of a habit. */
const HALF_HABIT = 3;
/** Stands for uses that are not known yet, so that it takes several ignored offers to lower a skill much. */
const BENEFIT_OF_DOUBT = 2;
/** The lift is as fitted with this many skills or more. To be used among a few says less, so there it is smaller. */
const FULL_LIFT_FROM = 500;
/** A used skill may pass a good match only if it was within this confidence of it. Higher lets habit beat the request. */
const NEAR_TIE = 0.5;

/**
 * Returns the candidates best first. A skill that the request asks for by name is never moved, and none is lifted past
 * one that fits clearly better, so a habit cannot keep a new skill from its first use.
 */
export function applyHistory<Skill extends SkillMetadata>(
  scored: readonly ScoredCandidate<Skill>[],
  { request, librarySize }: Pick<QueryContext, "request" | "librarySize">,
  history: History,
  weights: HistoryWeights = fitted,
): WithHistory<Skill>[] {
  // The hook offers only confident matches, while a search shows every match.
  const goodFrom = request.purpose === "hook" ? CONFIDENT_FROM : NO_MATCH_BELOW;
  const moved: WithHistory<Skill>[] = [];
  for (const match of scored) {
    const past = match.skill.names.flatMap((name) => history.get(name) ?? []);
    if (past.length === 0 || match.named || (request.purpose === "search" && match.score < NO_MATCH_BELOW)) {
      moved.push(match);
      continue;
    }
    const [uses, ignored] = [past.flatMap(({ uses }) => uses), past.flatMap(({ ignored }) => ignored)];
    const better = moved.filter((other) => other.score >= goodFrom && isClearlyBetter(other, match));
    const ceiling = Math.max(Math.min(...better.map(({ score }) => score)), match.score);
    const score = Math.min(
      scoreOf(match.confidence + shift(uses, ignored, librarySize, weights), match, request),
      ceiling,
    );
    const usesHere = uses.filter(({ here }) => here).length;
    const effect = {
      points: score - match.score,
      usesHere,
      usesElsewhere: uses.length - usesHere,
      ignored: ignored.length,
    };
    moved.push(score === match.score ? match : { ...match, score, effect });
  }
  return moved.sort((a, b) => b.score - a.score);
}

function isClearlyBetter(leader: ScoredCandidate, other: ScoredCandidate): boolean {
  if (leader.named || (leader.nameMention === "distinctive" && !other.nameMention)) return true;
  return leader.confidence - other.confidence > NEAR_TIE;
}

/** Each part levels off, so no amount of history outweighs the request. */
function shift(
  uses: readonly PastEvent[],
  ignored: readonly PastEvent[],
  librarySize: number,
  weights: HistoryWeights,
): number {
  const [used, untaken] = [amount(uses), amount(ignored)];
  const lift = weights.used * Math.min(used, 1) + (weights.habit * used) / (used + HALF_HABIT);
  const share = Math.min(Math.log(librarySize + 10) / Math.log(FULL_LIFT_FROM + 10), 1);
  return share * lift - (weights.ignored * untaken) / (untaken + used + BENEFIT_OF_DOUBT);
}

/** Counts events by their age. All those of other projects together count for less than one new one here. */
function amount(events: readonly PastEvent[]): number {
  const total = (isHere: boolean) =>
    sum(events, ({ here, daysAgo }) => (here === isHere ? 0.5 ** (daysAgo / HALF_LIFE_DAYS) : 0));
  const elsewhere = total(false);
  return total(true) + elsewhere / (elsewhere + HALF_HABIT);
}
