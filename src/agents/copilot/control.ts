import { join } from "node:path";
import type { Change } from "../../edits/change";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, listAsDisabled, NO_PROJECT_SWITCH, oncePerPlan } from "../control";
import { copilotHome } from "./agent";
import { copilotSettingsFile } from "./settings";

const userFile = oncePerPlan(copilotSettingsFile);

export const control: ControlAdapter = {
  switchSkill(context, entry, mode, project) {
    if (project) return NO_PROJECT_SWITCH;
    return listAsDisabled({ file: userFile(context), syntax: "jsonc", at: ["disabledSkills"] }, entry, mode);
  },
  skillsFolder: (context) => join(copilotHome(context), "skills"),
  skillsFolderReaders: ["copilot", "vscode"],
  installHook: (context, { line }) => [hookFile(join(copilotHome(context), "hooks", "skrt.json"), line)],
};

/** The CLI reads `timeoutSec`, and VS Code `timeout`. */
export function hookFile(file: string, command: string): Change {
  const handler = { type: "command", command, timeoutSec: HOOK_TIMEOUT_SECONDS, timeout: HOOK_TIMEOUT_SECONDS };
  return {
    kind: "file",
    file,
    text: `${JSON.stringify({ version: 1, hooks: { UserPromptSubmit: [handler] } }, null, 2)}\n`,
  };
}
