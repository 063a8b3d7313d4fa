import { groupBy, sum } from "../../src/base/collections";
import { CONFIDENT_FROM, MAX_OFFERS } from "../../src/ranking/score";
import { type Case, NO_SKILL_SETS, REQUEST_SETS } from "./cases";

/** A case, and what a router made of it. */
export interface Outcome extends Case {
  results: { name: string; score: number }[];
}

export const SESSION_MEASURES = ["wrong", "caught", "precision", "Hit@1"];
export const REQUEST_MEASURES = [...REQUEST_SETS, "offered", "false alarms", "near misses"];

export function inSets(outcomes: readonly Outcome[], sets: readonly string[]): Outcome[] {
  return outcomes.filter(({ set }) => sets.includes(set));
}

/** Shares from 0 to 1, for a router that offers skills from this score. */
export function sessionShares(outcomes: readonly Outcome[], line = CONFIDENT_FROM) {
  const prompts = inSets(outcomes, ["sessions"]);
  const needy = prompts.filter(({ needs }) => needs.length > 0);
  const wrongOffers = (one: Outcome) => offers(one, line).filter((name) => ![...one.needs, ...one.fine].includes(name));
  return {
    wrong: mean(prompts, (one) => wrongOffers(one).length > 0),
    caught: offered(needy, line),
    precision: 1 - sum(prompts, (one) => wrongOffers(one).length) / sum(prompts, (one) => offers(one, line).length),
    first: mean(needy, (one) => isWithin(one, 1)),
  };
}

export function sessionMeasures(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string[] {
  return Object.values(sessionShares(outcomes, line)).map(percent);
}

export function requestMeasures(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string[] {
  const isTaken = (one: Outcome) => one.avoid.includes(offers(one, line)[0] ?? "");
  return [
    ...REQUEST_SETS.map((set) => hits(inSets(outcomes, [set]))),
    percent(offered(inSets(outcomes, ["requests", "typed"]), line)),
    percent(speaks(inSets(outcomes, NO_SKILL_SETS), line)),
    percent(mean(inSets(outcomes, ["near-miss"]), isTaken)),
  ];
}

/** Hit@1 / Hit@5. Authors wrote any number of `requests-intl` for a skill, so that set is averaged by skill. */
export function hits(outcomes: readonly Outcome[]): string {
  const groups = [...groupBy(outcomes, ({ set, group, id }) => [set === "requests-intl" ? group : id]).values()];
  const within = (top: number) => percent(mean(groups, (group) => mean(group, (one) => isWithin(one, top))));
  return `${within(1)} / ${within(5)}`;
}

/** The share on which a needed skill is offered. */
export function offered(outcomes: readonly Outcome[], line = CONFIDENT_FROM): number {
  return mean(outcomes, (one) => offers(one, line).some((name) => one.needs.includes(name)));
}

/** The share on which any skill is offered. */
export function speaks(outcomes: readonly Outcome[], line = CONFIDENT_FROM): number {
  return mean(outcomes, (one) => offers(one, line).length > 0);
}

/** The lowest of these outcomes' scores from which a router may speak and still pass a test that higher lines pass too. */
export function lowestLine(outcomes: readonly Outcome[], passes: (line: number) => boolean): number {
  const lines = Float64Array.from(outcomes.flatMap(({ results }) => results[0]?.score ?? [])).sort();
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(lines[middle] ?? 0)) high = middle;
    else low = middle + 1;
  }
  return lines[low] ?? 0;
}

export function percent(share: number): string {
  return Number.isNaN(share) ? "–" : (100 * share).toFixed(1);
}

function offers({ results }: Outcome, line: number): string[] {
  return results.slice(0, MAX_OFFERS).flatMap(({ name, score }) => (score >= line ? [name] : []));
}

function isWithin({ results, needs }: Outcome, top: number): boolean {
  return results.slice(0, top).some(({ name }) => needs.includes(name));
}

function mean<T>(items: readonly T[], valueFor: (item: T) => number | boolean): number {
  return sum(items, (item) => Number(valueFor(item))) / items.length;
}
