import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { copilotHome } from "./home";

/** Skills are switched here alone: a repository's settings cannot do it. */
export function copilotSettingsFile(context: AgentContext): string {
  return join(copilotHome(context), "settings.json");
}

export function readCopilotSettings(context: AgentContext, path = copilotSettingsFile(context)): Settings {
  return readSettings(context, path, jsonc({ allowTrailingComma: true }));
}
