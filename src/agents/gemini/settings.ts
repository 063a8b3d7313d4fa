import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, lastValueAt, readSettings, type Settings, stringsAt } from "../common/settings";
import { demote } from "../common/survey";
import type { Entry } from "../listing";
import { geminiHome } from "./home";

/** The user's, then the project's. */
export function readGeminiSettings(context: AgentContext): Settings[] {
  const folders = new Set([geminiHome(context), join(context.host.cwd, ".gemini")]);
  return [...folders].map((folder) =>
    readSettings(context, join(folder, "settings.json"), jsonc({ allowTrailingComma: false })),
  );
}

export function applySwitches(settings: Settings[], entries: Entry[]): void {
  const disabled = new Set(settings.flatMap((file) => stringsAt(file, "skills", "disabled")).map(lowerCase));
  const allOff = lastValueAt(settings, "skills", "enabled") === false;
  for (const entry of entries) {
    if (disabled.has(lowerCase(entry.name))) demote(entry, "off", "skills.disabled names it");
    if (allOff) demote(entry, "off", "skills.enabled is false");
  }
}

function lowerCase(name: string): string {
  return name.toLowerCase();
}
