import { join } from "node:path";
import type { ControlAdapter } from "../control";
import { control as copilot, hookFile } from "../copilot/control";

/** VS Code reads skills and hooks from `~/.copilot`, whatever `COPILOT_HOME` says. */
export const control: ControlAdapter = {
  skillsFolder: ({ host }) => join(host.home, ".copilot", "skills"),
  skillsFolderReaders: copilot.skillsFolderReaders,
  installHook: ({ host }, { line }) => [hookFile(join(host.home, ".copilot", "hooks", "skrt-vscode.json"), line)],
  bestEffort: true,
};
