import { everydayWords, functionWords } from "../../src/ranking/common-words";
import { runsOf } from "../../src/ranking/words";
import { type BenchSkill, readQueries, readSkills } from "../support/data";
import { benchHome } from "../support/home";
import { type Installation, install, subset } from "./installation";
import { ENGLISH_SETS, HIT_SETS, type Labelled, labelled, SILENT_SETS } from "./measures";
import { sample, seeded } from "./random";

/** One request put to one installation. */
export interface Trial {
  query: Labelled;
  installation: Installation;
  /** `absent`: the right skill was taken out. `pasted` and `search` are made from the benchmark, on the library. */
  kind: "plain" | "absent" | "pasted" | "search" | "gibberish";
  size: number | "library" | "pool";
  /** Requests for one skill share a fold. */
  fold: number;
}

export const FOLDS = 5;
export const SUBSET_SIZES = [2, 5, 15, 50];

export async function makeTrials(benchFolder: string): Promise<Trial[]> {
  const pool = readSkills(benchFolder);
  const library = pool.filter((skill) => skill.library);
  const queries = readQueries(benchFolder);
  const homes = [benchHome(library), benchHome(pool)] as const;
  process.once("beforeExit", () => homes.map((home) => home.remove()));
  const [whole, large] = [await install(homes[0]), await install(homes[1])];
  const asked = labelled(queries, library);
  const trial = (query: Labelled, installation: Installation, kind: Trial["kind"], size: Trial["size"]): Trial => {
    const fold = Math.floor(FOLDS * seeded(query.gold[0] ?? query.not?.[0] ?? query.id)());
    return { query, installation, kind, size, fold };
  };

  const subsets = asked.flatMap((query) => {
    const random = seeded(query.id);
    const own = [...query.gold, ...(query.not ?? [])].flatMap((id) => whole.positions.get(id) ?? []);
    const others = [...whole.passages.keys()].filter((skill) => !own.includes(skill));
    const isAnswerable = HIT_SETS.includes(query.set);
    const without = (skills: number[], size: Trial["size"]) =>
      isAnswerable ? [trial(query, subset(whole, skills), "absent", size)] : [];
    return sample(SUBSET_SIZES, 2, random)
      .flatMap((size) => {
        const drawn = sample(others, size, random);
        return [
          trial(query, subset(whole, [...own.slice(0, 1), ...drawn].slice(0, size)), "plain", size),
          ...without(drawn, size),
        ];
      })
      .concat(random() < 0.3 ? without(others, "library") : []);
  });
  return [
    ...asked.map((query) => trial(query, whole, "plain", "library")),
    ...labelled(queries, pool).map((query) => trial(query, large, "plain", "pool")),
    ...subsets,
    ...gibberish().flatMap((query) => {
      const few = subset(whole, sample([...whole.passages.keys()], 5, seeded(query.id)));
      return [trial(query, whole, "gibberish", "library"), trial(query, few, "gibberish", 5)];
    }),
    ...withPastes(asked, pool).map((query) => trial(query, whole, "pasted", "library")),
    ...searches(library, whole).flatMap((query) => {
      const own = whole.positions.get(query.id) ?? 0;
      const few = subset(whole, [...new Set([own, ...sample([...whole.passages.keys()], 4, seeded(query.id))])]);
      return [trial(query, whole, "search", "library"), trial(query, few, "search", 5)];
    }),
  ];
}

/** Half of the English prompts again, beside a page: code from some skill outside the library, or idle talk. */
function withPastes(asked: readonly Labelled[], pool: readonly BenchSkill[]): Labelled[] {
  const pages = pool.flatMap(({ library, text }) => {
    const code = [...text.matchAll(/^```(?:python|typescript|javascript|go|java|json|yaml|sql)\n([\s\S]*?)^```/gm)]
      .map((block) => block[1])
      .join("");
    return !library && code.length > 3000 ? [code.slice(0, 4000)] : [];
  });
  const talk = asked.filter(({ set, query }) => set === "no-skill" && query.length > 60).map(({ query }) => query);
  return asked.flatMap((query) => {
    const random = seeded(`paste ${query.id}`);
    if (![...ENGLISH_SETS, ...SILENT_SETS].includes(query.set) || random() < 0.5) return [];
    const [page] = sample(pages, 1, random);
    const [pasted] = sample([page, `\`\`\`\n${page}\n\`\`\``, sample(talk, 25, random).join("\n")], 1, random);
    return [{ ...query, query: random() < 0.5 ? `${query.query}\n\n${pasted}` : `${pasted}\n\n${query.query}` }];
  });
}

/** What someone types into a search box: one to three words from the start of a skill's name and description. */
function searches(library: readonly BenchSkill[], whole: Awaited<ReturnType<typeof install>>): Labelled[] {
  return library.map(({ id, name, folder }) => {
    const random = seeded(`search ${id}`);
    const words = runsOf(whole.passages[whole.positions.get(id) ?? 0] ?? "").filter(
      (word) => !functionWords.has(word) && !everydayWords.has(word),
    );
    const query = sample([...new Set(words)].slice(0, 10), 1 + Math.floor(3 * random()), random).join(" ");
    return { id, set: "search", query, lang: "en", gold: [id], right: [name ?? folder], wrong: [] };
  });
}

/** Fingers dragged over a keyboard. */
function gibberish(): Labelled[] {
  const keys = "qwertyuiopasdfghjklzxcvbnm";
  return Array.from({ length: 150 }, (_, at) => {
    const random = seeded(`gibberish ${at}`);
    const word = () => {
      const [start, length] = [Math.floor(20 * random()), 4 + Math.floor(4 * random())];
      return random() < 0.5 ? keys.slice(start, start + length) : sample([...keys], length, random).join("");
    };
    const query = Array.from({ length: 1 + (at % 4) }, word).join(" ");
    return { id: `gibberish ${at}`, set: "gibberish", query, lang: "en", gold: [], right: [], wrong: [] };
  });
}
