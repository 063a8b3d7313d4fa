import { type Case, type Collection, mostUsed, NO_SKILL_SETS, queryCases, readCollections } from "./routing/cases";
import {
  hits,
  inSets,
  lowestLine,
  type Outcome,
  REQUEST_MEASURES,
  requestMeasures,
  SESSION_MEASURES,
  sessionMeasures,
  sessionShares,
  speaks,
} from "./routing/measures";
import { plainBm25, plainEmbeddings } from "./routing/peers";
import { SMALL_SIZES } from "./routing/trials";
import { type BenchSkill, readSkills } from "./support/data";
import { type BenchHome, benchHome } from "./support/home";
import { printTable } from "./support/table";

const EMBEDDERS = { multilingual: "**Skill Router**", minilm: "with `minilm`", off: "keywords alone" };
/** A peer's scores have no fixed meaning, so each speaks from the line at which it errs on this share of prompts. */
const PEER_ERRORS = 0.04;

/** What the built `skrt query --batch` reaches with the committed weights, beside its peers. */
export async function run(benchFolder: string): Promise<void> {
  const collections = readCollections(benchFolder);
  for (const collection of collections) {
    for (const size of SMALL_SIZES) await printSessions(mostUsed(collection, size));
    await printSessions(collection);
  }
  const [{ skills }] = collections;
  await printRequests(skills, queryCases(benchFolder, skills));
}

/** The same requests among all skills of the benchmark. The model was trained on many of the other skills. */
export async function runOnPool(benchFolder: string): Promise<void> {
  const [library] = readCollections(benchFolder);
  await printRequests(readSkills(benchFolder), queryCases(benchFolder, library.skills));
}

async function printSessions({ name, skills, cases }: Collection): Promise<void> {
  const prompts = cases.filter(({ set }) => set === "sessions");
  const home = benchHome(skills);
  try {
    const rows = Object.entries(EMBEDDERS).map(([embedder, title]) => [
      title,
      ...sessionMeasures(route(home, prompts, embedder, ["--as-hook"])),
    ]);
    for (const [title, outcomes] of await peers(home, skills, prompts)) {
      const line = lowestLine(outcomes, (line) => sessionShares(outcomes, line).wrong <= PEER_ERRORS);
      rows.push([title, ...sessionMeasures(outcomes, line)]);
    }
    printTable(
      `Real sessions: ${prompts.length} prompts, ${skills.length} skills of ${name}`,
      ["", ...SESSION_MEASURES],
      rows,
    );
  } finally {
    await home.remove();
  }
}

async function printRequests(skills: readonly BenchSkill[], cases: readonly Case[]): Promise<void> {
  const home = benchHome(skills);
  try {
    const searches = Object.keys(EMBEDDERS).map((embedder) => route(home, cases, embedder, []));
    const rows = Object.values(EMBEDDERS).map((title, at) => [title, ...requestMeasures(searches[at] ?? [])]);
    rows.push(["`--as-hook`", ...requestMeasures(route(home, cases, "multilingual", ["--as-hook"]))]);
    for (const [title, outcomes] of await peers(home, skills, cases)) {
      const idle = inSets(outcomes, NO_SKILL_SETS);
      rows.push([
        title,
        ...requestMeasures(
          outcomes,
          lowestLine(idle, (line) => speaks(idle, line) <= PEER_ERRORS),
        ),
      ]);
    }
    printTable(`Requests: ${skills.length} skills`, ["", ...REQUEST_MEASURES], rows);
    printLanguages(inSets(searches[0] ?? [], ["typed-intl"]));
  } finally {
    await home.remove();
  }
}

function route(home: BenchHome, cases: readonly Case[], embedder: string, flags: string[]): Outcome[] {
  home.write(".skrt/config.json", { embedder });
  const input = cases.map(({ text }) => JSON.stringify({ query: text })).join("\n");
  const lines = home.skrt(["query", "--batch", ...flags], input).split("\n");
  return cases.map((one, at) => ({ ...one, results: JSON.parse(lines[at] ?? "").results }));
}

async function peers({ host }: BenchHome, skills: readonly BenchSkill[], cases: readonly Case[]) {
  return Object.entries({
    "Plain embeddings": await plainEmbeddings(host, skills, cases),
    BM25: plainBm25(skills, cases),
  });
}

function printLanguages(outcomes: readonly Outcome[]): void {
  const languages = [...new Set(outcomes.map(({ lang }) => lang))].sort();
  const groups = languages.map((language) => outcomes.filter(({ lang }) => lang === language));
  printTable(
    "`typed-intl` by language",
    ["", ...languages],
    [
      ["Requests", ...groups.map(({ length }) => String(length))],
      ["Hit@1 / Hit@5", ...groups.map(hits)],
    ],
  );
}
