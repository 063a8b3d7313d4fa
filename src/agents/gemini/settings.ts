import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { geminiHome } from "./home";

/** The user's, then the project's. */
export function readGeminiSettings(context: AgentContext): Settings[] {
  const folders = new Set([geminiHome(context), join(context.host.cwd, ".gemini")]);
  return [...folders].map((folder) =>
    readSettings(context, join(folder, "settings.json"), jsonc({ allowTrailingComma: false })),
  );
}
