import { demote } from "../common/inventory-builder";
import { lastValueAt, readHomeAndProject, type Settings, stringsAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { geminiHome } from "./agent";

export function readGeminiSettings(context: AgentContext): Settings[] {
  return readHomeAndProject(context, geminiHome(context), ".gemini");
}

export function applySwitches(settings: Settings[], entries: Entry[]): void {
  const disabled = new Set(settings.flatMap((file) => stringsAt(file, "skills", "disabled")).map(lowerCase));
  const allOff = lastValueAt(settings, "skills", "enabled") === false;
  for (const entry of entries) {
    if (disabled.has(lowerCase(entry.name))) demote(entry, SWITCHED_OFF, "skills.disabled names it");
    if (allOff) demote(entry, SWITCHED_OFF, "skills.enabled is false");
  }
}

function lowerCase(name: string): string {
  return name.toLowerCase();
}
