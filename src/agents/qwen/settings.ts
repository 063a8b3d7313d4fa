import { demote } from "../common/inventory-builder";
import { readHomeAndProject, type Settings, stringsAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Scope } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { qwenHome } from "./agent";

export function readQwenSettings(context: AgentContext): Settings[] {
  return readHomeAndProject(context, qwenHome(context), ".qwen");
}

export const LEVELS: Record<Scope, string> = {
  project: "project",
  user: "user",
  admin: "user",
  plugin: "extension",
  builtin: "bundled",
};

export function applySwitches(settings: Settings[], entries: Entry[]): void {
  const namesIn = (key: string) => new Set(skillsSetting(settings, key).map((name) => name.trim().toLowerCase()));
  const [disabled, offByDefault, enabled] = [namesIn("disabled"), namesIn("defaultDisabled"), namesIn("enabled")];
  const levels = namesIn("disabledLevels");
  for (const entry of entries) {
    const isIn = (names: Set<string>) =>
      [entry.name, entry.alias].some((name) => name && names.has(name.toLowerCase()));
    if (isIn(disabled)) demote(entry, SWITCHED_OFF, "skills.disabled names it");
    if (isIn(offByDefault) && !isIn(enabled)) demote(entry, SWITCHED_OFF, "skills.defaultDisabled names it");
    if (levels.has(LEVELS[entry.scope])) demote(entry, SWITCHED_OFF, "skills.disabledLevels names its level");
  }
}

export function skillsSetting(settings: Settings[], key: string): string[] {
  return settings.flatMap((file) => stringsAt(file, "skills", key));
}
