import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, listAsDisabled } from "../control";
import { qwenHome } from "./agent";

export const control: ControlAdapter = {
  switchOff: (context, entry) =>
    listAsDisabled(join(qwenHome(context), "settings.json"), "commented", ["skills", "disabled"], entry),
  skillsFolder: (context) => join(qwenHome(context), "skills"),
  installHook(context, { line, shell }) {
    // On Windows, Qwen Code would otherwise use Git Bash, or cmd with a backslash before each quote.
    const hooks = [{ type: "command", command: line, ...(shell && { shell }), timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(join(qwenHome(context), "settings.json"), "commented", "UserPromptSubmit", { hooks })];
  },
};
