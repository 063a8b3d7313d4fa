// What learning from a user's history gains on real sessions, and what it costs requests for skills that were never used.

import { groupBy } from "../src/base/collections";
import type { History } from "../src/ranking/history";
import committed from "../src/ranking/history-weights.json";
import type { Purpose } from "../src/ranking/parse";
import { readCollections } from "./routing/cases";
import { makeExamples } from "./routing/examples";
import { hits, inSets, lowestLine, type Outcome, offered, percent, sessionShares } from "./routing/measures";
import {
  historyFitter,
  type JudgedExample,
  NO_WEIGHTS,
  outcomeWith,
  replay,
  usersOf,
  withJudgements,
} from "./routing/replay";
import { makeTrials, type Trial } from "./routing/trials";
import { benchHome } from "./support/home";
import { printTable } from "./support/table";

const REQUEST_SETS = ["requests", "typed"];

export async function run(benchFolder: string): Promise<void> {
  const trials = (await Promise.all(readCollections(benchFolder).map(makeTrials))).flat();
  const sessions = trials.filter(({ set, installation }) => set === "sessions" && installation.kind !== "random");
  const library = sessions[0]?.installation;
  const requests = trials.filter(({ set, installation }) => REQUEST_SETS.includes(set) && installation === library);
  const home = benchHome([]);
  const judged = async (some: Trial[], family: "multilingual" | "keywords", purpose: Purpose) =>
    withJudgements(await makeExamples(home.host, some, family, purpose));

  const prompts = await judged(sessions, "multilingual", "hook");
  const fitWithout = historyFitter(prompts);
  const folds = new Map(
    [...groupBy(prompts, ({ group }) => [group]).keys()].map((repository) => [repository, fitWithout(repository)]),
  );
  const replayLeftOut = (user: JudgedExample[]) => replay(user, folds.get(user[0]?.group ?? "") ?? NO_WEIGHTS).outcomes;
  printReplays("Real sessions, each repository with history weights fitted on the others", prompts, replayLeftOut);
  const byKeywords = await judged(sessions, "keywords", "hook");
  printReplays("The same by keywords alone", byKeywords, replayLeftOut);

  const histories = (usersOf(prompts).get(library?.title ?? "") ?? []).map((user) => replay(user, committed).history);
  const rows = [];
  for (const purpose of ["search", "hook"] as const) {
    const examples = await judged(requests, "multilingual", purpose);
    for (const [title, weights] of [
      ["no history", NO_WEIGHTS],
      ["with history", committed],
    ] as const) {
      const outcomes = histories.flatMap((history) =>
        neverUsed(examples, history).map((one) => outcomeWith(one, history, weights)),
      );
      const measures = (set: string) =>
        purpose === "hook" ? percent(offered(inSets(outcomes, [set]))) : hits(inSets(outcomes, [set]));
      rows.push([`${purpose === "hook" ? "offered" : "Hit@1 / Hit@5"}, ${title}`, ...REQUEST_SETS.map(measures)]);
    }
  }
  printTable(
    "Requests for skills that were never used, under each repository's final history",
    ["", ...REQUEST_SETS],
    rows,
  );
  await home.remove();
}

function printReplays(
  title: string,
  prompts: readonly JudgedExample[],
  learn: (user: JudgedExample[]) => Outcome[],
): void {
  const rows = [...usersOf(prompts)].map(([installation, users]) => {
    const plain = users.flatMap((user) => replay(user, NO_WEIGHTS).outcomes);
    const [before, after] = [sessionShares(plain), sessionShares(users.flatMap(learn))];
    const line = lowestLine(plain, (from) => sessionShares(plain, from).wrong <= after.wrong);
    const changes = (["wrong", "caught", "precision", "first"] as const).map(
      (key) => `${percent(before[key])} → ${percent(after[key])}`,
    );
    return [installation, ...changes, percent(sessionShares(plain, line).caught)];
  });
  printTable(title, ["", "wrong", "caught", "precision", "Hit@1", "caught at that wrong, with no history"], rows);
}

/** Nothing for a user with no history, who would only dilute the measure. */
function neverUsed(examples: readonly JudgedExample[], history: History): JudgedExample[] {
  const isUsed = (name: string) => (history.get(name)?.uses.length ?? 0) > 0;
  return history.size === 0 ? [] : examples.filter(({ needs }) => !needs.some(isUsed));
}
