import MiniSearch from "minisearch";
import type { Host } from "../../src/base/host";
import { functionWords } from "../../src/ranking/common-words";
import { termOf, wordsOf } from "../../src/ranking/words";
import { parseDocument } from "../../src/skills/document";
import type { BenchSkill } from "../support/data";
import type { Case } from "./cases";
import { cachedModel, dot } from "./embeddings";
import type { Outcome } from "./measures";

/** MiniSearch over name and description, the name counting double. It gets our word splitting, stop words and stems, to do its best. */
export function plainBm25(skills: readonly BenchSkill[], cases: readonly Case[]): Outcome[] {
  const search = new MiniSearch({
    fields: ["name", "description"],
    storeFields: ["name"],
    tokenize: wordsOf,
    processTerm: (word) => (functionWords.has(word) ? null : termOf(word)),
  });
  search.addAll(skills.map(described));
  return cases.map((one) => {
    const found = search.search(one.text, { boost: { name: 2 } }).slice(0, 5);
    return { ...one, results: found.map(({ name, score }) => ({ name, score })) };
  });
}

/** MiniLM's cosine between a request and each skill's name and description, with nothing else. */
export async function plainEmbeddings(
  host: Host,
  skills: readonly BenchSkill[],
  cases: readonly Case[],
): Promise<Outcome[]> {
  const { embedRequest: embed, save } = await cachedModel(host, "minilm");
  const embedded = [];
  for (const { name, description } of skills.map(described))
    embedded.push({ name, vector: await embed(`${name}: ${description}`) });
  const outcomes: Outcome[] = [];
  for (const one of cases) {
    const request = await embed(one.text);
    const scored = embedded.map(({ name, vector }) => ({ name, score: dot(request, vector) }));
    outcomes.push({ ...one, results: scored.sort((a, b) => b.score - a.score).slice(0, 5) });
  }
  save();
  return outcomes;
}

function described({ id, name, folder, text }: BenchSkill) {
  return { id, name: name ?? folder, description: parseDocument(text).authored.description };
}
