import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { geminiHome } from "./home";

/** The user's, then the project's. */
export function geminiSettingsFiles(context: AgentContext): string[] {
  return [...new Set([geminiHome(context), join(context.host.cwd, ".gemini")])].map((folder) =>
    join(folder, "settings.json"),
  );
}

export function readGeminiSettings(context: AgentContext): Settings[] {
  return geminiSettingsFiles(context).map((path) => readSettings(context, path, jsonc({ allowTrailingComma: false })));
}
