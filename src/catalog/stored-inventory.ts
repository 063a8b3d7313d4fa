import type { Entry, Inventory } from "../agents/listing";
import { asciiJson } from "../base/text";
import type { Pack, Section } from "../cache/pack";

/** The entries are stored in batches of this many, so that the text of all of them is never in memory at once. */
const BATCH = 100;

export function inventorySection(agentId: string, inventory: Inventory): [string, Section] {
  return [sectionName(agentId), rowsOf(inventory)];
}

/** Only the agents that were found on this machine have one. */
export function storedInventory(catalog: Pack, agentId: string): Inventory | undefined {
  if (!catalog.has(sectionName(agentId))) return undefined;
  const [rest, ...batches] = catalog.rows(sectionName(agentId)).map((row) => JSON.parse(row.toString()));
  return { entries: ([] as Entry[]).concat(...batches), ...rest };
}

/** One letter outside ASCII would have V8 decode all of a row slowly, and into twice the memory. */
function* rowsOf({ entries, ...rest }: Inventory): Generator<string> {
  yield asciiJson(rest);
  for (let at = 0; at < entries.length; at += BATCH) yield asciiJson(entries.slice(at, at + BATCH));
}

function sectionName(agentId: string): string {
  return `inventory.${agentId}`;
}
