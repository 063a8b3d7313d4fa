import { openCatalog } from "../../src/catalog/catalog";
import { groupCard } from "../../src/catalog/skill";
import type { Library } from "../../src/ranking/candidates";
import type { Card } from "../../src/ranking/evidence";
import { posting, type SkillIndex, SPELLING_MARK, skillOf } from "../../src/ranking/skill-index";
import { openKeywords } from "../../src/search/keywords";
import { readConfig } from "../../src/store/config";
import type { BenchHome } from "../support/home";

/** Some of a home's skills, indexed by the product's own code. */
export interface Installation extends Library<Card> {
  /** What a model reads of each skill. */
  passages: string[];
}

/** All of a home's skills, and each one's position by its benchmark id. */
export async function install({ host, paths }: BenchHome): Promise<Installation & { positions: Map<string, number> }> {
  const catalog = await openCatalog(host, readConfig(host));
  const keywords = await openKeywords(host, catalog);
  const groups = catalog.rankedGroups();
  const cards = groups.map(groupCard);
  const byPath = new Map(groups.flatMap((copies, skill) => copies.map(({ path }) => [path, skill] as const)));
  const { size, descriptionLengths, bodyLengths, languages } = keywords;
  return {
    index: {
      ...{ size, descriptionLengths, bodyLengths, languages },
      postings: remembered((term) => keywords.postings(term)),
      sequence: remembered((skill) => keywords.sequence(skill)),
      spellings: remembered((letter) => keywords.spellings(letter)),
    },
    cardOf: (skill) => cards[skill],
    passages: cards.map((_, skill) => keywords.passage(skill)),
    positions: new Map([...paths].map(([id, path]) => [id, byPath.get(path) ?? -1])),
  };
}

/** The installation as it would be with only these skills. */
export function subset(whole: Installation, skills: readonly number[]): Installation {
  const moves = new Int32Array(whole.index.size).fill(-1);
  for (const [now, was] of skills.entries()) moves[was] = now;
  const isKept = (held: number) => moves[skillOf(held)] !== -1;
  const pick = (values: ArrayLike<number>) => skills.map((skill) => values[skill] ?? 0);
  const index: SkillIndex = {
    size: skills.length,
    descriptionLengths: Uint16Array.from(pick(whole.index.descriptionLengths)),
    bodyLengths: Uint16Array.from(pick(whole.index.bodyLengths)),
    languages: Uint8Array.from(pick(whole.index.languages)),
    postings: (term) =>
      whole.index
        .postings(term)
        .filter(isKept)
        .map((held) => posting(moves[skillOf(held)] ?? 0, held)),
    sequence: (skill) => whole.index.sequence(skills[skill] ?? 0),
    spellings: (letter) =>
      whole.index.spellings(letter).filter((word) => whole.index.postings(SPELLING_MARK + word).some(isKept)),
  };
  return {
    index,
    cardOf: (skill) => whole.cardOf(skills[skill] ?? -1),
    passages: skills.map((skill) => whole.passages[skill] ?? ""),
  };
}

function remembered<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}
