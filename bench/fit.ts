// Fits the weights in src/ranking/weights.json and history-weights.json, and prints what the first reach under cross-validation.

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { groupBy } from "../src/base/collections";
import { judge, WEIGHTS, type Weights } from "../src/ranking/judge";
import { NO_SKILL_SETS, readCollections } from "./routing/cases";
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
import { historyFitter, withJudgements } from "./routing/replay";
import { makeTrials } from "./routing/trials";
import { benchHome } from "./support/home";
import { printTable } from "./support/table";

const WEIGHTS_FILE = "src/ranking/weights.json";
const HISTORY_WEIGHTS_FILE = "src/ranking/history-weights.json";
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
  const table = structuredClone(WEIGHTS);
  for (const family of chosen(FAMILIES)) {
    for (const purpose of chosen(PURPOSES)) {
      const examples = await makeExamples(home.host, trials, family, purpose);
      const fitOn = (some: readonly Example[], start?: Weights) =>
        fitWeights(
          some.filter(({ retrieval }) => retrieval.model || family === "keywords" || !retrieval.request.text),
          purpose,
          start,
        );
      table[family][purpose] = fitOn(examples);
      if (family === "multilingual" && purpose === "hook") {
        const prompts = withJudgements(
          examples.filter(({ set }) => set === "sessions"),
          table[family][purpose],
        );
        writeFileSync(HISTORY_WEIGHTS_FILE, JSON.stringify(historyFitter(prompts)()));
      }
      if (!words.includes("--no-validation"))
        printOutcomes(
          `${family}, ${purpose}`,
          crossValidate(examples, (some) => fitOn(some, table[family][purpose])),
        );
    }
  }
  await home.remove();
  const rounded = (_: string, value: unknown) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
  writeFileSync(WEIGHTS_FILE, JSON.stringify(table, rounded, 2));
  execSync(`npx biome format --write ${WEIGHTS_FILE} ${HISTORY_WEIGHTS_FILE}`);
}

/** Judges each example with weights that were fitted on other repositories' prompts and other skills' requests. */
function crossValidate(examples: readonly Example[], fitOn: (some: readonly Example[]) => Weights) {
  const bySize = [...groupBy(examples, ({ group }) => [group])].sort(([, a], [, b]) => b.length - a.length);
  const folds = new Map(bySize.map(([group], at) => [group, at % FOLDS]));
  const weights = Array.from({ length: FOLDS }, (_, fold) =>
    fitOn(examples.filter(({ group }) => folds.get(group) !== fold)),
  );
  const isKeywords = examples.every(({ retrieval }) => !retrieval.model);
  return examples.map((example) => {
    const { retrieval, group } = example;
    // Where the model stands aside, the committed weights for keywords alone apply.
    const hasModel = retrieval.model || isKeywords;
    const judged = judge(retrieval, hasModel ? weights[folds.get(group) ?? 0] : undefined);
    return { ...example, results: judged.map(({ skill, score }) => ({ name: skill.names[0] ?? "", score })) };
  });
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
