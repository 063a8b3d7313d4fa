import { byCodeUnits } from "../../base/collections";
import type { Entry, Inventory, ListingRow } from "../listing";
import { FULL } from "../visibility";

/**
 * Returns a row for each entry, in the order given. An entry that has none in `listed` is absent for its own reason.
 */
export function rowsFor(entries: readonly Entry[], listed: readonly ListingRow[]): ListingRow[] {
  const rows = new Map(listed.map((row) => [row.entry, row]));
  return entries.map((entry) => rows.get(entry) ?? { entry, shown: "absent", reason: entry.reason, tokens: 0 });
}

/** Returns a built-in that has no file for us to read. */
export function builtInEntry(name: string, description: string): Entry {
  return { name, description, kind: "skill", path: "", realPath: "", scope: "builtin", ...FULL };
}

/** Returns filler text for a built-in's description, of which we know only the length. */
export function standIn(length: number): string {
  return "(built in)".padEnd(length, ".").slice(0, length);
}

/** Returns the name without its plugin's prefix. */
export function bareName({ name, plugin }: Pick<Entry, "name" | "plugin">): string {
  return plugin ? name.slice(name.indexOf(":") + 1) : name;
}

const PLAIN_NAME = /^[a-zA-Z0-9-]*$/;

/**
 * Compares in dictionary order. Ordinary skill names sort the same by lower-case code unit, which spares loading the
 * collator.
 */
export function byLocale(a: string, b: string): number {
  const arePlain = PLAIN_NAME.test(a) && PLAIN_NAME.test(b);
  return (arePlain && byCodeUnits(a.toLowerCase(), b.toLowerCase())) || (a === b ? 0 : a.localeCompare(b, "en"));
}

/**
 * Moves each entry that a what-if listing adds to where the agent would find it, for agents that list in that order.
 */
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
