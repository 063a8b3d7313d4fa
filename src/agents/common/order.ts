import { dirname } from "node:path";
import type { Entry, Inventory } from "../listing";

const PLAIN_NAME = /^[a-z0-9-]*$/;

export function byCodeUnits(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Dictionary order. Ordinary skill names sort the same by code unit, which spares loading the collation tables. */
export function byLocale(a: string, b: string): number {
  return PLAIN_NAME.test(a) && PLAIN_NAME.test(b) ? byCodeUnits(a, b) : a.localeCompare(b, "en");
}

/** For agents that list in the order of discovery: moves each what-if entry to where it would be found. */
export function inDiscoveryOrder(entries: readonly Entry[], inventory: Inventory): Entry[] {
  const known = new Set(inventory.entries.map((entry) => entry.path));
  const ordered = entries.filter((entry) => known.has(entry.path));
  const rootOf = (entry: Entry) => inventory.roots.findIndex((root) => entry.path.startsWith(root.path));
  for (const added of entries.filter((entry) => !known.has(entry.path))) {
    const comesLater = (entry: Entry) =>
      rootOf(entry) < 0 || (rootOf(entry) - rootOf(added) || byLocale(dirname(entry.path), dirname(added.path))) > 0;
    const at = ordered.findIndex(comesLater);
    ordered.splice(at < 0 ? ordered.length : at, 0, added);
  }
  return ordered;
}
