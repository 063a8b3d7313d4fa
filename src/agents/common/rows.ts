import { byCodeUnits } from "../../base/collections";
import type { Entry, Inventory, ListingRow } from "../listing";
import { FULL } from "../visibility";

/**
 * Returns a row for each entry, in the order given. An entry that has none in `listed` is absent for its own reason.
 */
export function rowsFor(entries: readonly Entry[], listed: readonly ListingRow[]): ListingRow[] {
  const rows = new Map<Entry, ListingRow>();
  for (const row of listed) rows.set(row.entry, row);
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

const PLAIN_TEXT = /^[\w ./-]*$/;

export function sortedByName(entries: readonly Entry[]): Entry[] {
  return sortedByLocale(entries, ({ name }) => name);
}

/** Sorts a copy into dictionary order, as `localeCompare` does in English. */
export function sortedByLocale<Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, key: sortKey(textOf(item)) }))
    .sort((a, b) => compareKeys(a.key, b.key))
    .map(({ item }) => item);
}

/**
 * Ordinary names and paths sort by lower-case code unit, which spares loading the collator. The collator puts `_` just
 * before `-`, where `+` is.
 */
function sortKey(text: string): { text: string; plain: string | undefined } {
  return { text, plain: PLAIN_TEXT.test(text) ? text.toLowerCase().replaceAll("_", "+") : undefined };
}

function compareKeys(a: ReturnType<typeof sortKey>, b: ReturnType<typeof sortKey>): number {
  const order = a.plain !== undefined && b.plain !== undefined && byCodeUnits(a.plain, b.plain);
  return order || (a.text === b.text ? 0 : a.text.localeCompare(b.text, "en"));
}

/**
 * Makes a function that moves each entry that a what-if listing adds to where the agent would find it, for agents that
 * list in that order.
 */
export function discoveryOrder(inventory: Inventory): (entries: readonly Entry[]) => readonly Entry[] {
  const placeOf = ({ name, path }: Entry) => ({
    root: inventory.roots.findIndex((root) => path.startsWith(root.path)),
    name: sortKey(name),
  });
  let places: Map<string, ReturnType<typeof placeOf>> | undefined;
  return (entries) => {
    if (entries === inventory.entries) return entries;
    places ??= new Map(inventory.entries.map((entry) => [entry.path, placeOf(entry)]));
    const ordered: Entry[] = [];
    const added: Entry[] = [];
    for (const entry of entries) (places.has(entry.path) ? ordered : added).push(entry);
    for (const entry of added) {
      const own = placeOf(entry);
      const at = ordered.findIndex((other) => {
        const { root, name } = places?.get(other.path) ?? placeOf(other);
        return root < 0 || (root - own.root || compareKeys(name, own.name)) > 0;
      });
      ordered.splice(at < 0 ? ordered.length : at, 0, entry);
    }
    return ordered;
  };
}
