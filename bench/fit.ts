// Fits the weights and the probes in src/ranking, and prints what they reach under cross-validation.

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { groupBy } from "../src/base/collections";
import { PROBES, type Probes } from "../src/ranking/intent";
import { scoreCandidates, WEIGHTS } from "../src/ranking/judge";
import { NO_SKILL_SETS, readCollections } from "./routing/cases";
import { cachedModel } from "./routing/embeddings";
import { makeExamples } from "./routing/examples";
import { type Example, fitWeights } from "./routing/fitting";
import {
  inSets,
  type Outcome,
  offered,
  percent,
  REQUEST_MEASURES,
  requestMeasures,
  SESSION_MEASURES,
  sessionMeasures,
  speaks,
} from "./routing/measures";
import { fitProbes } from "./routing/probes";
import { recipesFor } from "./routing/recipes";
import { historyFitter, printReplays, withJudgements } from "./routing/replay";
import { makeTrials, type Trial } from "./routing/trials";
import { benchHome } from "./support/home";
import { printTable } from "./support/table";

const FAMILIES = ["keywords", "multilingual", "minilm", "other"] as const;
const PURPOSES = ["search", "hook"] as const;
const FOLDS = 4;

async function main([benchFolder, ...words]: string[]): Promise<void> {
  if (!benchFolder)
    throw new Error(
      `Usage: npm run fit -- BENCH_FOLDER [${[...FAMILIES, ...PURPOSES].join("|")}]... [--no-validation]`,
    );
  const chosen = <T extends string>(all: readonly T[]) =>
    all.some((one) => words.includes(one)) ? all.filter((one) => words.includes(one)) : all;
  const trials = (await Promise.all(readCollections(benchFolder).map(makeTrials))).flat();
  const home = benchHome([]);
  const foldOf = assignFolds(trials);
  const weights = structuredClone(WEIGHTS);
  const probes = structuredClone(PROBES);
  for (const family of chosen(FAMILIES)) {
    let probesByFold: Probes[] = [];
    if (family === "multilingual" || family === "minilm") {
      const model = await cachedModel(home.host, family);
      probes[family] = await fitProbes(model, trials);
      // A probe is too sure of the prompts that it was fitted on, so the weights see each through probes that were not.
      probesByFold = await Promise.all(withoutEachFold(trials, foldOf).map((some) => fitProbes(model, some)));
      model.save();
    }
    for (const purpose of chosen(PURPOSES)) {
      const examples = await makeExamples(home.host, trials, family, purpose, (trial) => probesByFold[foldOf(trial)]);
      // Where the model stands aside, the weights for keywords alone apply.
      const applies = ({ retrieval }: Example) => retrieval.model || !retrieval.request.text || family === "keywords";
      const recipes = recipesFor(family, purpose);
      const fitted = fitWeights(examples.filter(applies), recipes);
      weights[family][purpose] = fitted;
      if (family === "multilingual" && purpose === "hook") {
        const prompts = examples.filter(({ set }) => set === "sessions");
        save("history-weights.json", historyFitter(withJudgements(prompts, fitted))());
      }
      if (words.includes("--no-validation")) continue;
      const byFold = withoutEachFold(examples.filter(applies), foldOf).map((some) => fitWeights(some, recipes, fitted));
      const outcomes = examples.map((example) => {
        const scored = scoreCandidates(
          example.retrieval,
          applies(example) ? byFold[foldOf(example)] : weights.keywords[purpose],
        );
        return {
          ...example,
          judged: scored,
          results: scored.map(({ skill, score }) => ({ name: skill.names[0] ?? "", score })),
        };
      });
      printOutcomes(`${family}, ${purpose}`, outcomes);
      if (family === "multilingual" && purpose === "hook")
        printReplays(
          "Learning, cross-validated",
          outcomes.filter(({ set }) => set === "sessions"),
        );
    }
  }
  await home.remove();
  save("weights.json", weights);
  save("intent-probes.json", probes);
}

/** The prompts of one repository share a fold, as do the requests for one skill. */
function assignFolds(trials: readonly Trial[]): (trial: Trial) => number {
  const bySize = [...groupBy(trials, ({ group }) => [group])].sort(([, a], [, b]) => b.length - a.length);
  const folds = new Map(bySize.map(([group], at) => [group, at % FOLDS]));
  return ({ group }) => folds.get(group) ?? 0;
}

function withoutEachFold<T extends Trial>(trials: readonly T[], foldOf: (trial: Trial) => number): T[][] {
  return Array.from({ length: FOLDS }, (_, fold) => trials.filter((trial) => foldOf(trial) !== fold));
}

function save(file: string, fitted: object): void {
  const rounded = (_: string, value: unknown) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
  writeFileSync(`src/ranking/${file}`, JSON.stringify(fitted, rounded, 2));
  execSync(`npx biome format --write src/ranking/${file}`, { stdio: "ignore" });
}

function printOutcomes(title: string, outcomes: readonly (Example & Outcome)[]): void {
  const groups = [...groupBy(outcomes, ({ installation }) => [installation.title])];
  const requests = (group: Outcome[], installed: boolean) =>
    inSets(group, ["requests", "typed"]).filter(({ needs }) => needs.length > 0 === installed);
  printTable(
    `${title}, cross-validated`,
    ["", ...SESSION_MEASURES, "offered", "offer when its skill is absent", "false alarms"],
    groups.map(([name, group]) => [
      name,
      ...sessionMeasures(group),
      ...[offered(requests(group, true)), speaks(requests(group, false)), speaks(inSets(group, NO_SKILL_SETS))].map(
        percent,
      ),
    ]),
  );
  printTable(`${title}: requests on the library`, REQUEST_MEASURES, [requestMeasures(groups[0]?.[1] ?? [])]);
}

main(process.argv.slice(2));
