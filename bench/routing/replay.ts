// Replays each repository's sessions in turn, as one user whose history grows, and fits what history counts for.

import { groupBy, sum } from "../../src/base/collections";
import { applyHistory, type History, type HistoryWeights, type PastEvent } from "../../src/ranking/history";
import { type ScoredCandidate, scoreCandidates, type Weights } from "../../src/ranking/judge";
import { CONFIDENT_FROM, MAX_OFFERS } from "../../src/ranking/score";
import { printTable } from "../support/table";
import type { Example } from "./fitting";
import { lowestLine, type Outcome, percent, sessionShares } from "./measures";

export interface JudgedExample extends Example {
  judged: ScoredCandidate[];
}

export interface Replay {
  outcomes: Outcome[];
  /** What the user has at the end. */
  history: History;
}

export const NO_WEIGHTS: HistoryWeights = { used: 0, habit: 0, ignored: 0 };

/** The share of prompts by which wrong offers may rise, on average over the installations. It is about one prompt. */
const MORE_WRONG = 0.001;
/** `ignored` stays under the confidence of a score of 80, so that a clear request is offered whatever was ignored. */
const CHOICES = [0, 0.3, 0.6, 0.9].flatMap((used) =>
  [0.5, 0.75, 1, 1.5, 2].flatMap((habit) => [1.5, 2.1, 2.7].map((ignored) => ({ used, habit, ignored }))),
);

/** `weights` stand in for the committed ones wherever the model takes part. */
export function withJudgements(examples: readonly Example[], weights?: Weights): JudgedExample[] {
  return examples.map((example) => ({
    ...example,
    judged: scoreCandidates(example.retrieval, example.retrieval.model && weights),
  }));
}

/** The real prompts, by installation and then by repository. */
export function usersOf(examples: readonly JudgedExample[]): Map<string, JudgedExample[][]> {
  const prompts = examples.filter(({ set, installation }) => set === "sessions" && installation.kind !== "random");
  const installations = [...groupBy(prompts, ({ installation }) => [installation.title])];
  return new Map(installations.map(([title, own]) => [title, [...groupBy(own, ({ group }) => [group]).values()]]));
}

/**
 * The data has no times, so each session is a day. What a session needed counts as used from the next session on, and
 * what it was offered besides counts as ignored.
 */
export function replay(prompts: readonly JudgedExample[], weights: HistoryWeights): Replay {
  const history = new Map<string, Record<"uses" | "ignored", PastEvent[]>>();
  const events: PastEvent[] = [];
  const note = (name: string, kind: "uses" | "ignored", event: PastEvent) => {
    const past = history.get(name) ?? { uses: [], ignored: [] };
    history.set(name, { ...past, [kind]: [...past[kind], event] });
  };
  const outcomes = [...groupBy(prompts, ({ session }) => [session ?? ""]).values()].flatMap((session) => {
    const answers = session.map((prompt) => outcomeWith(prompt, history, weights));
    const today = { daysAgo: 0, here: true };
    const needed = new Set(session.flatMap(({ needs }) => needs));
    const offers = answers.flatMap(({ results }) =>
      results.slice(0, MAX_OFFERS).filter(({ score }) => score >= CONFIDENT_FROM),
    );
    for (const name of needed) note(name, "uses", today);
    for (const name of new Set(offers.map(({ name }) => name))) if (!needed.has(name)) note(name, "ignored", today);
    events.push(today);
    for (const event of events) event.daysAgo++;
    return answers;
  });
  return { outcomes, history };
}

export function outcomeWith(example: JudgedExample, history: History, weights: HistoryWeights): Outcome {
  const matches = applyHistory(example.judged, example.retrieval, history, weights);
  return {
    ...example,
    results: matches.slice(0, 5).map(({ skill, score }) => ({ name: skill.names[0] ?? "", score })),
  };
}

/**
 * Returns a function that gives the weights which catch the most within the limit on wrong offers, on all repositories
 * but the one that it is told to leave out.
 */
export function historyFitter(examples: readonly JudgedExample[]): (leftOut?: string) => HistoryWeights {
  const installations = [...usersOf(examples).values()];
  const replayAll = (weights: HistoryWeights) =>
    installations.map((users) => users.flatMap((prompts) => replay(prompts, weights).outcomes));
  const before = replayAll(NO_WEIGHTS);
  const tried = CHOICES.map((weights) => ({ weights, after: replayAll(weights) }));
  return (leftOut) => {
    const mean = (replays: Outcome[][]) => {
      const shares = replays.map((outcomes) => sessionShares(outcomes.filter(({ group }) => group !== leftOut)));
      return { wrong: sum(shares, ({ wrong }) => wrong) / shares.length, caught: sum(shares, ({ caught }) => caught) };
    };
    const limit = mean(before).wrong + MORE_WRONG;
    const allowed = tried
      .map(({ weights, after }) => ({ weights, ...mean(after) }))
      .filter(({ wrong }) => wrong <= limit);
    return allowed.sort((a, b) => b.caught - a.caught)[0]?.weights ?? NO_WEIGHTS;
  };
}

/** By default, each repository is replayed with the history weights that were fitted on the others. */
export function printReplays(
  title: string,
  prompts: readonly JudgedExample[],
  weightsFor = historyFitter(prompts),
): void {
  const repositories = [...new Set(prompts.map(({ group }) => group))];
  const weights = new Map<string | undefined, HistoryWeights>(repositories.map((name) => [name, weightsFor(name)]));
  const rows = [...usersOf(prompts)].map(([installation, users]) => {
    const plain = users.flatMap((user) => replay(user, NO_WEIGHTS).outcomes);
    const learned = users.flatMap((user) => replay(user, weights.get(user[0]?.group) ?? NO_WEIGHTS).outcomes);
    const [before, after] = [sessionShares(plain), sessionShares(learned)];
    const line = lowestLine(plain, (from) => sessionShares(plain, from).wrong <= after.wrong);
    const changes = (["wrong", "caught", "precision", "first"] as const).map(
      (key) => `${percent(before[key])} → ${percent(after[key])}`,
    );
    return [installation, ...changes, percent(sessionShares(plain, line).caught)];
  });
  const columns = ["", "wrong", "caught", "precision", "Hit@1", "caught at that wrong, with no history"];
  printTable(`${title}, without and with history`, columns, rows);
}
