import { sep } from "node:path";
import { withForwardSlashes } from "../../base/text";
import { byLocale } from "../common/rows";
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
  const ranked = entries.map((entry) => ({
    entry,
    scope: SCOPE_ORDER.indexOf(entry.scope),
    root: roots.findIndex(({ path }) => entry.path.startsWith(path + sep)),
  }));
  ranked.sort(
    (a, b) => a.scope - b.scope || (a.entry.plugin ? 0 : a.root - b.root || byLocale(a.entry.path, b.entry.path)),
  );
  return ranked.map(({ entry }) => entry);
}
