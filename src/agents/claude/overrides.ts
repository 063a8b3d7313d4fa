import { demote } from "../common/survey";
import type { Entry } from "../listing";

/** Applies `skillOverrides`, which reaches every entry of a name except those of plugins. */
export function applyOverride(entry: Entry, overrides: Map<string, unknown>): void {
  const state = overrides.get(entry.name);
  if (typeof state !== "string") return;
  entry.setting = state;
  if (state === "on") return;
  demote(entry, state === "name-only" ? "name-only" : "off", `skillOverrides sets it to ${state}`);
}
