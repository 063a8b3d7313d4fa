import { delimiter, join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";
import { setting } from "../settings";

/**
 * The launchers name this version's folder and the editor's executable, which move with each update, so each start
 * rewrites them.
 */
export async function putSkrtOnPath({ context, library }: App): Promise<void> {
  const variables = context.environmentVariableCollection;
  if (!setting("terminalCommand")) return variables.clear();
  const folder = join(context.globalStorageUri.fsPath, "bin");
  variables.description = "Adds the skrt command";
  // A shell's start-up files can reset PATH, so it is set again after them.
  variables.prepend("PATH", folder + delimiter, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  await library.call("writeLaunchers", folder);
}

export async function openWalkthrough({ context }: App): Promise<void> {
  const id = `${context.extension.id}#start`;
  // The editor reads extensions' walkthroughs when first asked about one, too late for that request, and would show
  // its own instead. So we first ask it something harmless, about a step that does not exist.
  await vscode.commands.executeCommand("welcome.markStepIncomplete", id).then(undefined, () => {});
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id, false);
}

export async function openConfig({ library }: App): Promise<void> {
  const file = vscode.Uri.file(await library.call("configFile"));
  const create = new vscode.WorkspaceEdit();
  create.createFile(file, { ignoreIfExists: true, contents: Buffer.from("{}\n") });
  await vscode.workspace.applyEdit(create);
  await vscode.window.showTextDocument(file);
}
