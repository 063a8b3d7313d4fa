import * as vscode from "vscode";
import type { App } from "../app";

export async function openWalkthrough({ context }: App): Promise<void> {
  const id = `${context.extension.id}#start`;
  // The editor reads extensions' walkthroughs when first asked about one, too late for that request, and would show
  // its own instead. So we first ask it something harmless, about a step that does not exist.
  await vscode.commands.executeCommand("welcome.markStepIncomplete", id).then(undefined, () => {});
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id, false);
}
