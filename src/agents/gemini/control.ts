import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, listAsDisabled, oncePerPlan } from "../control";
import { geminiHome } from "./agent";

const userFile = oncePerPlan((context) => join(geminiHome(context), "settings.json"));

export const control: ControlAdapter = {
  switchSkill(context, entry, mode, project) {
    const file = project ? join(project, ".gemini", "settings.json") : userFile(context);
    return listAsDisabled({ file, syntax: "commented", at: ["skills", "disabled"] }, entry, mode);
  },
  skillsFolder: (context) => join(geminiHome(context), "skills"),
  installHook(context, { line: command }) {
    const hooks = [{ name: "skrt", type: "command", command, timeout: HOOK_TIMEOUT_SECONDS * 1000 }];
    return [hookEntry(userFile(context), "commented", "BeforeAgent", { hooks })];
  },
  skillCopies(context) {
    const temp = join(geminiHome(context), "tmp");
    const folders = context.reader.list(temp).map(({ name }) => join(temp, name, "skrt-skills"));
    return folders.filter((folder) => context.reader.exists(folder));
  },
  hookNote: "Gemini CLI runs hooks only in folders that you trust. Elsewhere the router skill finds parked skills.",
};
