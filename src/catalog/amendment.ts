// What edits to skills have changed since a catalog's scan. It is stored beside the catalog, which can be megabytes.

import type { Inventory } from "../agents/listing";
import { Pack } from "../cache/pack";
import type { ChangedPath } from "../cache/trail";
import { type CatalogSummary, groupKey, type Skill } from "./skill";

export interface Amendment {
  summary: CatalogSummary;
  /** The edited skills, by the position of their group. None of them has a copy. */
  skills: Record<number, Skill>;
  descriptions: DescriptionChange[];
}

/** How one agent's description of the skill at one place has changed. */
export interface DescriptionChange {
  agent: string;
  path: string;
  realPath: string;
  from: string;
  to: string;
}

/** Returns the stored amendment, if it was made for this catalog and for exactly these changes. */
export function readAmendment(path: string, catalog: Pack, changed: readonly ChangedPath[]): Amendment | undefined {
  const pack = Pack.open(path);
  return pack?.text("covers") === coverage(catalog, changed) ? pack.json("amendment") : undefined;
}

export function writeAmendment(
  path: string,
  catalog: Pack,
  changed: readonly ChangedPath[],
  amendment: Amendment,
): void {
  Pack.write(path, { covers: coverage(catalog, changed), amendment: JSON.stringify(amendment) });
}

/** Returns the `groupKey` of each ranked group. */
export function amendedKeys(catalog: Pack, skills: Amendment["skills"]): Float64Array {
  const keys = catalog.numbers("groupKeys", Float64Array).slice();
  // The groups that are not ranked come last, and have no key.
  for (const [at, skill] of Object.entries(skills)) if (Number(at) < keys.length) keys[Number(at)] = groupKey([skill]);
  return keys;
}

/** Returns undefined if the agent had read an edited skill in some other way than the changes expect. */
export function amendInventory(inventory: Inventory, changes: readonly DescriptionChange[]): Inventory | undefined {
  const edited = new Set(changes.map(({ realPath }) => realPath));
  for (const entry of edited.size > 0 ? inventory.entries : []) {
    if (!edited.has(entry.realPath)) continue;
    const change = changes.find(({ path, from }) => path === entry.path && from === entry.description);
    if (!change) return undefined;
    entry.description = change.to;
  }
  return inventory;
}

function coverage(catalog: Pack, changed: readonly ChangedPath[]): string {
  return JSON.stringify([catalog.json<CatalogSummary>("summary").stamp, changed]);
}
