import { demote } from "../common/survey";
import type { Entry } from "../listing";
import { NAME_ONLY, SWITCHED_OFF } from "../visibility";

/** Applies `skillOverrides`, which reaches every entry of a name except those of plugins. */
export function applyOverride(entry: Entry, overrides: Map<string, unknown>): void {
  const state = overrides.get(entry.name);
  if (typeof state !== "string") return;
  entry.setting = state;
  if (state === "on") return;
  demote(entry, state === "name-only" ? NAME_ONLY : SWITCHED_OFF, `skillOverrides sets it to ${state}`);
}
