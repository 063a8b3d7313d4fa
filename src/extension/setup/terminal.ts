import { delimiter, join } from "node:path";
import type { App } from "../app";
import { setting } from "../settings";

/** The launchers name this version's folder and runtime, which move with each update, so each start rewrites them. */
export async function putSkrtOnPath({ context, library }: App): Promise<void> {
  const variables = context.environmentVariableCollection;
  if (!setting("terminalCommand")) return variables.clear();
  const folder = join(context.globalStorageUri.fsPath, "bin");
  variables.description = "Adds the skrt command";
  // A shell's start-up files can reset PATH, so it is set again after them.
  variables.prepend("PATH", folder + delimiter, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  await library.call("writeLaunchers", folder);
}
