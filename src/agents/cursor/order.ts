import { sep } from "node:path";
import { withForwardSlashes } from "../../base/text";
import { sortedByLocale } from "../common/rows";
import type { Entry, Inventory, Scope } from "../listing";

/** The agents' folders that Cursor searches. Of equal paths below these, the first wins. */
export const FOLDERS = [".cursor", ".claude", ".codex", ".grok", ".agents"];

const ANY_FOLDER = new RegExp(`/(${FOLDERS.join("|").replaceAll(".", "\\.")})/`, "i");
const SCOPE_ORDER: Scope[] = ["builtin", "user", "project", "plugin"];

/** Paths that differ only in the agent's folder, such as `.claude` for `.cursor`, are one skill whatever they hold. */
export function copyKey({ path }: Entry): string {
  return withForwardSlashes(path).replace(ANY_FOLDER, "/*/");
}

/** Sorts into the order of the listing, whose end is left out first. Plugins' skills keep the order that they have. */
export function inListingOrder(entries: readonly Entry[], { roots }: Pick<Inventory, "roots">): Entry[] {
  const prefixes = roots.map(({ path }) => path + sep);
  const ranked = sortedByLocale(entries, ({ plugin, path }) => (plugin ? "" : path)).map((entry) => ({
    entry,
    scope: SCOPE_ORDER.indexOf(entry.scope),
    root: entry.plugin ? 0 : prefixes.findIndex((prefix) => entry.path.startsWith(prefix)),
  }));
  return ranked.sort((a, b) => a.scope - b.scope || a.root - b.root).map(({ entry }) => entry);
}
