import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookCommand, hookEntry, listAsDisabled } from "../control";
import { qwenHome } from "./home";

export const control: ControlAdapter = {
  switchOff: (context, entry) =>
    listAsDisabled(join(qwenHome(context), "settings.json"), "commented", ["skills", "disabled"], entry),
  skillsFolder: (context) => join(qwenHome(context), "skills"),
  installHook(context, launcher) {
    const command = hookCommand(context.host.platform, launcher, "qwen");
    const hooks = [{ type: "command", command, timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(join(qwenHome(context), "settings.json"), "commented", "UserPromptSubmit", { hooks })];
  },
};
