import { join } from "node:path";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { qwenHome } from "./home";

/** The user's, then the project's. */
export function readQwenSettings(context: AgentContext): Settings[] {
  const folders = new Set([qwenHome(context), join(context.host.cwd, ".qwen")]);
  return [...folders].map((folder) =>
    readSettings(context, join(folder, "settings.json"), jsonc({ allowTrailingComma: false })),
  );
}
