// Fits the weights in src/ranking/fitted.json, and prints what they reach under cross-validation.

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { type Family, understands } from "../src/ranking/closeness";
import { rank } from "../src/ranking/rank";
import { readRequest } from "../src/ranking/request";
import { WEIGHTS, type WeightTable } from "../src/ranking/weights";
import { embedReading } from "../src/search/meaning";
import { openBank } from "../src/search/prompt-bank";
import { printCalibration } from "./routing/calibration";
import { cachedModel, dot, type Embed } from "./routing/embeddings";
import { fitWeights, type Seen, study } from "./routing/fitting";
import { FOLDS, makeTrials } from "./routing/trials";
import { benchHome } from "./support/home";

const FITTED = "src/ranking/fitted.json";

async function main(benchFolder: string | undefined, only: string[]): Promise<void> {
  if (!benchFolder) throw new Error("Usage: npm run fit -- BENCH_FOLDER [keywords|multilingual|minilm|other]...");
  const trials = (await makeTrials(benchFolder)).map((trial) => ({
    ...trial,
    reading: readRequest(trial.installation.index, trial.query.query),
  }));
  const table = { ...WEIGHTS };
  for (const family of ["keywords", "multilingual", "minilm", "other"] as const) {
    if (only.length > 0 && !only.includes(family)) continue;
    const seen = await seenBy(family, trials);
    const studied = study(
      seen.filter(({ meaning }) => meaning || family === "keywords"),
      table[family].ranking,
    );
    const folds = Array.from({ length: FOLDS }, (_, fold) =>
      fitWeights(studied.filter(({ trial }) => trial.fold !== fold)),
    );
    printCalibration(
      family,
      seen.map((trial) => ({ ...trial, results: resultsOf(trial, { ...table, [family]: folds[trial.fold] }) })),
    );
    table[family] = fitWeights(studied);
  }
  writeFileSync(
    FITTED,
    JSON.stringify(table, (_, value) => (typeof value === "number" ? Number(value.toFixed(4)) : value)),
  );
  execSync(`npx biome format --write ${FITTED}`);
}

/** Weights for an unknown model are fitted on both of ours, MiniLM on English alone, with nothing known of either. */
async function seenBy(family: Family | "keywords", trials: readonly Seen[]): Promise<readonly Seen[]> {
  if (family === "keywords") return trials;
  const english = trials.filter(({ query }) => query.lang === "en");
  const seen: Seen[] = [];
  const home = benchHome([]);
  for (const name of family === "other" ? ["multilingual", "minilm"] : [family]) {
    const model = await cachedModel(home.host, name);
    const embed = model.embedRequest;
    const embedded = new Map<object, Float32Array[]>();
    const aim = openBank(home.host.installDir, family);
    for (const trial of family === "other" && name === "minilm" ? english : trials) {
      if (!understands(family, trial.reading)) {
        seen.push(trial);
        continue;
      }
      const asked = family === "other" ? { embedRequest: embed } : model;
      const { vector, nearWords } = await embedReading(asked, trial.reading);
      const { probe, task } = aim(vector);
      const vectors = embedded.get(trial.installation) ?? (await embedAll(embed, trial.installation.passages));
      embedded.set(trial.installation, vectors);
      const cosines = Float32Array.from(vectors, (vector) => dot(probe, vector));
      seen.push({ ...trial, meaning: { family, cosines, task, nearWords } });
    }
    model.save();
  }
  await home.remove();
  return seen;
}

async function embedAll(embed: Embed, texts: readonly string[]): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const text of texts) vectors.push(await embed(text));
  return vectors;
}

function resultsOf({ installation, reading, meaning }: Seen, table: WeightTable) {
  const question = { readings: [reading], meaning, pinned: [], weights: {}, top: 5, minScore: 10 };
  return rank(installation, question, table).map(({ card, score }) => ({ name: card.names[0] ?? "", score }));
}

main(process.argv[2], process.argv.slice(3));
