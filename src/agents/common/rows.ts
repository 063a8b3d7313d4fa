import type { Entry, ListingRow } from "../listing";
import { FULL } from "../visibility";

/** A row for each entry, in the order given. Entries that have none in `listed` are absent for their own reasons. */
export function rowsFor(entries: readonly Entry[], listed: readonly ListingRow[]): ListingRow[] {
  const rows = new Map(listed.map((row) => [row.entry, row]));
  return entries.map((entry) => rows.get(entry) ?? { entry, shown: "absent", reason: entry.reason, tokens: 0 });
}

/** A built-in that has no file for us to read. */
export function builtInEntry(name: string, description: string): Entry {
  return { name, description, kind: "skill", path: "", realPath: "", scope: "builtin", ...FULL };
}

/** Takes the room of a built-in's description, of which we know only the length. */
export function standIn(length: number): string {
  return "(built in)".padEnd(length, ".").slice(0, length);
}

/** Without its plugin's prefix. */
export function bareName({ name, plugin }: Pick<Entry, "name" | "plugin">): string {
  return plugin ? name.slice(name.indexOf(":") + 1) : name;
}
