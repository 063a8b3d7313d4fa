import { join } from "node:path";
import { type ControlAdapter, hookCommand, hookEntry } from "../control";
import { cursorHome } from "./home";

export const control: ControlAdapter = {
  skillsFolder: (context) => join(cursorHome(context), "skills"),
  installHook(context, launcher) {
    const command = hookCommand(context.host.platform, launcher, "cursor");
    const entry = hookEntry(join(cursorHome(context), "hooks.json"), "jsonc", "beforeSubmitPrompt", { command });
    return [{ ...entry, seed: { version: 1 } }];
  },
  listsNamesakes: true,
  bestEffort: true,
};
