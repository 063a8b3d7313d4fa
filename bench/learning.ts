// What learning from a user's history gains on real sessions, and what it costs requests for skills that were never used.

import type { History } from "../src/ranking/history";
import committed from "../src/ranking/history-weights.json";
import type { Purpose } from "../src/ranking/parse";
import { readCollections } from "./routing/cases";
import { makeExamples } from "./routing/examples";
import { hits, inSets, offered, percent } from "./routing/measures";
import {
  type JudgedExample,
  NO_WEIGHTS,
  outcomeWith,
  printReplays,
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
  const scored = async (some: Trial[], family: "multilingual" | "keywords", purpose: Purpose) =>
    withJudgements(await makeExamples(home.host, some, family, purpose));

  const prompts = await scored(sessions, "multilingual", "hook");
  printReplays("Real sessions", prompts);
  printReplays("Real sessions by keywords alone", await scored(sessions, "keywords", "hook"), () => committed);

  const histories = (usersOf(prompts).get(library?.title ?? "") ?? []).map((user) => replay(user, committed).history);
  const rows = [];
  for (const purpose of ["search", "hook"] as const) {
    const examples = await scored(requests, "multilingual", purpose);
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

/** Nothing for a user with no history, who would only dilute the measure. */
function neverUsed(examples: readonly JudgedExample[], history: History): JudgedExample[] {
  const isUsed = (name: string) => (history.get(name)?.uses.length ?? 0) > 0;
  return history.size === 0 ? [] : examples.filter(({ needs }) => !needs.some(isUsed));
}
