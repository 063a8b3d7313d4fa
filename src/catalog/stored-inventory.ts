// Agents list much the same skills, so their entries share one table of texts. An entry is stored as five positions in
// it: of its name, description, path and real path, and of the JSON of its other fields.
import type { Entry, Inventory } from "../agents/listing";
import { asciiJson } from "../base/text";
import type { Pack, Section } from "../cache/pack";

type OtherFields = Omit<Entry, "name" | "description" | "path" | "realPath">;

const TEXTS = "inventoryTexts";
const TEXTS_PER_ENTRY = 5;
/** The texts are stored in batches of this many, so that the JSON of all of them is never in memory at once. */
const BATCH = 400;

export function inventorySections(inventories: readonly [agentId: string, Inventory][]): Record<string, Section> {
  const positions = new Map<string, number>();
  const positionOf = (text: string) => positions.get(text) ?? positions.set(text, positions.size).size - 1;
  const sections: Record<string, Section> = {};
  for (const [agentId, { entries, ...rest }] of inventories) {
    const rows = new Uint32Array(entries.length * TEXTS_PER_ENTRY);
    for (const [at, { name, description, path, realPath, ...others }] of entries.entries())
      rows.set([name, description, path, realPath, JSON.stringify(others)].map(positionOf), at * TEXTS_PER_ENTRY);
    sections[`inventory.${agentId}`] = JSON.stringify(rest);
    sections[`entries.${agentId}`] = rows;
  }
  return { ...sections, [TEXTS]: batchesOf([...positions.keys()]) };
}

/** Makes a function that reads an agent's inventory. Only the agents that were found on this machine have one. */
export function inventoryReader(catalog: Pack): (agentId: string) => Inventory | undefined {
  let texts: string[] | undefined;
  return (agentId) => {
    if (!catalog.has(`entries.${agentId}`)) return undefined;
    texts ??= ([] as string[]).concat(...catalog.rows(TEXTS).map((row) => JSON.parse(row.toString())));
    const entries = entriesOf(catalog.numbers(`entries.${agentId}`, Uint32Array), texts);
    return { entries, ...catalog.json<Omit<Inventory, "entries">>(`inventory.${agentId}`) };
  };
}

function entriesOf(rows: Uint32Array, texts: readonly string[]): Entry[] {
  const text = (at: number) => texts[rows[at] ?? -1] ?? "";
  const parsed = new Map<string, OtherFields>();
  const entries: Entry[] = [];
  for (let at = 0; at < rows.length; at += TEXTS_PER_ENTRY) {
    const others: OtherFields = parsed.get(text(at + 4)) ?? JSON.parse(text(at + 4));
    parsed.set(text(at + 4), others);
    entries.push({ name: text(at), description: text(at + 1), path: text(at + 2), realPath: text(at + 3), ...others });
  }
  return entries;
}

/** One letter outside ASCII would have V8 decode all of a row slowly, and into twice the memory. */
function* batchesOf(texts: readonly string[]): Generator<string> {
  for (let at = 0; at < texts.length; at += BATCH) yield asciiJson(texts.slice(at, at + BATCH));
}
