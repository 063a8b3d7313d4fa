import MiniSearch from "minisearch";
import type { Host } from "../../src/base/host";
import { functionWords } from "../../src/ranking/common-words";
import { termOf, wordsOf } from "../../src/ranking/words";
import { parseDocument } from "../../src/skills/document";
import type { BenchSkill } from "../support/data";
import { cachedModel, dot } from "./embeddings";
import type { Labelled, Outcome } from "./measures";

/** Name and description, the name counting double. It gets our word splitting, stop words and stems, to do its best. */
export function miniSearch(skills: readonly BenchSkill[], queries: readonly Labelled[]): Outcome[] {
  const search = new MiniSearch({
    fields: ["name", "description"],
    storeFields: ["name"],
    tokenize: wordsOf,
    processTerm: (word) => (functionWords.has(word) ? null : termOf(word)),
  });
  search.addAll(skills.map(described));
  return queries.map((query) => {
    const found = search.search(query.query, { boost: { name: 2 } }).slice(0, 5);
    return { query, results: found.map(({ name, score }) => ({ name, score })) };
  });
}

/** The cosine between a request and each skill's name and description, with nothing else. */
export async function modelAlone(
  host: Host,
  model: string,
  skills: readonly BenchSkill[],
  queries: readonly Labelled[],
): Promise<Outcome[]> {
  const { embedRequest: embed, save } = await cachedModel(host, model);
  const embedded = [];
  for (const { name, description } of skills.map(described))
    embedded.push({ name, vector: await embed(`${name}: ${description}`) });
  const outcomes: Outcome[] = [];
  for (const query of queries) {
    const request = await embed(query.query);
    const scored = embedded.map(({ name, vector }) => ({ name, score: dot(request, vector) }));
    outcomes.push({ query, results: scored.sort((a, b) => b.score - a.score).slice(0, 5) });
  }
  save();
  return outcomes;
}

function described({ id, name, folder, text }: BenchSkill) {
  return { id, name: name ?? folder, description: parseDocument(text).document.meant.description };
}
