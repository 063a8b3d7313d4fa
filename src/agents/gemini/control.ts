import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, listAsDisabled } from "../control";
import { geminiHome } from "./agent";

export const control: ControlAdapter = {
  switchOff: (context, entry) =>
    listAsDisabled(join(geminiHome(context), "settings.json"), "commented", ["skills", "disabled"], entry),
  skillsFolder: (context) => join(geminiHome(context), "skills"),
  installHook(context, { line: command }) {
    const hooks = [{ name: "skrt", type: "command", command, timeout: HOOK_TIMEOUT_SECONDS * 1000 }];
    return [hookEntry(join(geminiHome(context), "settings.json"), "commented", "BeforeAgent", { hooks })];
  },
  hookNote: "Gemini CLI runs hooks only in folders that you trust. Elsewhere the router skill finds parked skills.",
};
