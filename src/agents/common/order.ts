import { byCodeUnits } from "../../base/collections";
import type { Entry, Inventory } from "../listing";

const PLAIN_NAME = /^[a-zA-Z0-9-]*$/;

/** Dictionary order. Ordinary skill names sort the same by lower-case code unit, which spares loading the collator. */
export function byLocale(a: string, b: string): number {
  const arePlain = PLAIN_NAME.test(a) && PLAIN_NAME.test(b);
  return (arePlain && byCodeUnits(a.toLowerCase(), b.toLowerCase())) || (a === b ? 0 : a.localeCompare(b, "en"));
}

/** For agents that list in the order of discovery: moves each what-if entry to where it would be found. */
export function inDiscoveryOrder(entries: readonly Entry[], inventory: Inventory): Entry[] {
  const known = new Set(inventory.entries.map((entry) => entry.path));
  const ordered = entries.filter((entry) => known.has(entry.path));
  const rootOf = (entry: Entry) => inventory.roots.findIndex((root) => entry.path.startsWith(root.path));
  for (const added of entries.filter((entry) => !known.has(entry.path))) {
    const comesLater = (entry: Entry) =>
      rootOf(entry) < 0 || (rootOf(entry) - rootOf(added) || byLocale(entry.name, added.name)) > 0;
    const at = ordered.findIndex(comesLater);
    ordered.splice(at < 0 ? ordered.length : at, 0, added);
  }
  return ordered;
}
