import { join } from "node:path";
import { type ControlAdapter, hookEntry } from "../control";
import { cursorHome } from "./agent";

export const control: ControlAdapter = {
  skillsFolder: (context) => join(cursorHome(context), "skills"),
  installHook(context, { line: command }) {
    const entry = hookEntry(join(cursorHome(context), "hooks.json"), "jsonc", "beforeSubmitPrompt", { command });
    return [{ ...entry, seed: { version: 1 } }];
  },
  bestEffort: true,
};
