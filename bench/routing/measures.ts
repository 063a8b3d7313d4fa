import { CONFIDENT_FROM } from "../../src/ranking/score";
import type { BenchQuery, BenchSkill } from "../support/data";

export const HIT_SETS = ["requests", "typed", "typed-intl", "requests-intl"];
export const ENGLISH_SETS = ["requests", "typed"];
export const SILENT_SETS = ["no-skill", "typed-none"];

/** A query, with the names of the installed skills that are right, and of those that must not take it. */
export interface Labelled extends BenchQuery {
  right: string[];
  wrong: string[];
}

export interface Outcome {
  query: Labelled;
  results: { name: string; score: number }[];
}

/** The queries that count when these skills are installed. */
export function labelled(queries: readonly BenchQuery[], skills: readonly BenchSkill[]): Labelled[] {
  const names = new Map(skills.map(({ id, name, folder }) => [id, name ?? folder]));
  const namesOf = (ids: string[] = []) => ids.flatMap((id) => names.get(id) ?? []);
  return queries
    .map((query) => ({ ...query, right: namesOf(query.gold), wrong: namesOf(query.not) }))
    .filter(
      ({ set, right, wrong }) => SILENT_SETS.includes(set) || (HIT_SETS.includes(set) ? right : wrong).length > 0,
    );
}

export function inSets(outcomes: readonly Outcome[], sets: readonly string[]): Outcome[] {
  return outcomes.filter(({ query }) => sets.includes(query.set));
}

/** Hit@1 / Hit@5. Authors wrote any number of `requests-intl` for a skill, so that set is averaged by skill. */
export function hits(outcomes: readonly Outcome[]): string {
  const groups = new Map<string, Outcome[]>();
  for (const outcome of outcomes) {
    const key = outcome.query.set === "requests-intl" ? String(outcome.query.gold) : outcome.query.id;
    groups.set(key, [...(groups.get(key) ?? []), outcome]);
  }
  const within = (top: number) => {
    const found = ({ query, results }: Outcome) => results.slice(0, top).some(({ name }) => query.right.includes(name));
    return percent(mean([...groups.values()], (group) => mean(group, found)));
  };
  return `${within(1)} / ${within(5)}`;
}

export function offered(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string {
  const isOffered = ({ query, results }: Outcome) =>
    results.slice(0, 3).some(({ name, score }) => score >= line && query.right.includes(name));
  return percent(mean(outcomes, isOffered));
}

/** The share whose best score reaches the line. */
export function speaks(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string {
  return percent(mean(outcomes, ({ results }) => (results[0]?.score ?? Number.NEGATIVE_INFINITY) >= line));
}

function nearMisses(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string {
  const isTaken = ({ query, results: [best] }: Outcome) =>
    best !== undefined && best.score >= line && query.wrong.includes(best.name);
  return percent(mean(inSets(outcomes, ["near-miss"]), isTaken));
}

export const MEASURES = [...HIT_SETS, "Chinese typed", "offered", "false alarms", "near misses"];

export function measures(outcomes: readonly Outcome[], line = CONFIDENT_FROM): string[] {
  return [
    ...HIT_SETS.map((set) => hits(inSets(outcomes, [set]))),
    hits(inSets(outcomes, ["typed-intl"]).filter(({ query }) => query.lang === "zh")),
    offered(inSets(outcomes, ENGLISH_SETS), line),
    speaks(inSets(outcomes, SILENT_SETS), line),
    nearMisses(outcomes, line),
  ];
}

function mean<T>(items: readonly T[], valueFor: (item: T) => number | boolean): number {
  return items.reduce((sum, item) => sum + Number(valueFor(item)), 0) / items.length;
}

function percent(share: number): string {
  return Number.isNaN(share) ? "–" : (100 * share).toFixed(1);
}
