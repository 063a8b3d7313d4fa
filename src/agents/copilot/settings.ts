import { join } from "node:path";
import { expandPath } from "../../base/host";
import { foldersUpward } from "../../skills/walk";
import { demote } from "../common/inventory-builder";
import { jsonc, readSettings, type Settings, stringsAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { copilotHome } from "./agent";

/** Skills can be switched only in this file, and not in a repository's settings. */
export function copilotSettingsFile(context: AgentContext): string {
  return join(copilotHome(context), "settings.json");
}

export function readCopilotSettings(context: AgentContext, path = copilotSettingsFile(context)): Settings {
  return readSettings(context, path, jsonc({ allowTrailingComma: true }));
}

/** Returns the folders that `copilot skill add` recorded, and those in the environment. */
export function customFolders({ host, reader }: AgentContext, settings: Settings): string[] {
  const typed = [
    ...stringsAt(settings, "skillDirectories"),
    ...(reader.variable("COPILOT_SKILLS_DIRS")?.split(",") ?? []),
  ];
  return typed.filter((path) => path.trim()).map((path) => expandPath(host, path.trim()));
}

export function applySwitch(settings: Settings, entries: Entry[]): void {
  const disabled = new Set(stringsAt(settings, "disabledSkills"));
  for (const entry of entries) if (disabled.has(entry.name)) demote(entry, SWITCHED_OFF, "disabledSkills names it");
}

/**
 * Returns the folders nearest first, up to the repository's root. Outside a repository the home itself is the last of
 * them.
 */
export function projectFolders({ host, reader }: AgentContext): string[] {
  const { folders } = foldersUpward(reader, host.cwd);
  return folders.includes(host.home) ? folders.slice(0, folders.indexOf(host.home) + 1) : folders;
}
