import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, listAsDisabled, oncePerPlan } from "../control";
import { qwenHome } from "./agent";

const userFile = oncePerPlan((context) => join(qwenHome(context), "settings.json"));

export const control: ControlAdapter = {
  switchSkill(context, entry, mode, project) {
    const file = project ? join(project, ".qwen", "settings.json") : userFile(context);
    return listAsDisabled({ file, syntax: "commented", at: ["skills", "disabled"] }, entry, mode);
  },
  skillsFolder: (context) => join(qwenHome(context), "skills"),
  installHook(context, { line, shell }) {
    // On Windows, Qwen Code would otherwise use Git Bash, or cmd with a backslash before each quote.
    const hooks = [{ type: "command", command: line, ...(shell && { shell }), timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(userFile(context), "commented", "UserPromptSubmit", { hooks })];
  },
};
