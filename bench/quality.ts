import {
  hits,
  inSets,
  type Labelled,
  labelled,
  MEASURES,
  measures,
  type Outcome,
  SILENT_SETS,
} from "./routing/measures";
import { miniSearch, modelAlone } from "./routing/peers";
import { readQueries, readSkills } from "./support/data";
import { type BenchHome, benchHome } from "./support/home";
import { printTable } from "./support/table";

/** A peer's scores have no fixed meaning, so each gets the line at which it gives this share of false alarms. */
const PEER_FALSE_ALARMS = 0.05;

/** What `skrt query --batch` reaches with the committed weights, beside its peers. */
export async function run(benchFolder: string): Promise<void> {
  const pool = readSkills(benchFolder);
  for (const [title, skills] of [
    ["Library", pool.filter(({ library }) => library)],
    ["Pool", pool],
  ] as const) {
    const queries = labelled(readQueries(benchFolder), skills);
    const home = benchHome(skills);
    try {
      const byDefault = routed(home, queries, []);
      const byKeywords = routed(home, queries, ["--keywords"]);
      home.write(".skrt/config.json", { embedder: "minilm" });
      printTable(
        `${title}: ${skills.length} skills`,
        ["", ...MEASURES],
        [
          ["**Skill Router**", ...measures(byDefault)],
          ["with `minilm`", ...measures(routed(home, queries, []))],
          ["with `--keywords`", ...measures(byKeywords)],
          ["MiniSearch", ...peerMeasures(miniSearch(skills, queries))],
          ["MiniLM alone", ...peerMeasures(await modelAlone(home.host, "minilm", skills, queries))],
          [
            "The multilingual model alone",
            ...peerMeasures(await modelAlone(home.host, "multilingual", skills, queries)),
          ],
        ],
      );
      if (title === "Library") printLanguages(inSets(byDefault, ["typed-intl"]));
    } finally {
      await home.remove();
    }
  }
}

function routed(home: BenchHome, queries: readonly Labelled[], flags: string[]): Outcome[] {
  const input = queries.map(({ query }) => JSON.stringify({ query })).join("\n");
  const lines = home.skrt(["query", "--batch", ...flags], input).split("\n");
  return queries.map((query, at) => ({ query, results: JSON.parse(lines[at] ?? "").results }));
}

function peerMeasures(outcomes: readonly Outcome[]): string[] {
  const best = inSets(outcomes, SILENT_SETS).map(({ results }) => results[0]?.score ?? 0);
  return measures(outcomes, best.sort((a, b) => b - a)[Math.round(PEER_FALSE_ALARMS * best.length) - 1]);
}

function printLanguages(outcomes: readonly Outcome[]): void {
  const languages = [...new Set(outcomes.map(({ query }) => query.lang))].sort();
  const groups = languages.map((language) => outcomes.filter(({ query }) => query.lang === language));
  printTable(
    "`typed-intl` by language",
    ["", ...languages],
    [
      ["Requests", ...groups.map(({ length }) => String(length))],
      ["Hit@1 / Hit@5", ...groups.map(hits)],
    ],
  );
}
