import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { qwenHome } from "./home";

/** The user's, then the project's. */
export function qwenSettingsFiles(context: AgentContext): string[] {
  return [...new Set([qwenHome(context), join(context.host.cwd, ".qwen")])].map((folder) =>
    join(folder, "settings.json"),
  );
}

export function readQwenSettings(context: AgentContext): Settings[] {
  return qwenSettingsFiles(context).map((path) => readSettings(context, path, jsonc({ allowTrailingComma: false })));
}
