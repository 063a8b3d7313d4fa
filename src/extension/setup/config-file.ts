import * as vscode from "vscode";
import type { App } from "../app";

export async function openConfig({ library }: App): Promise<void> {
  const file = vscode.Uri.file(await library.call("configFile"));
  const create = new vscode.WorkspaceEdit();
  create.createFile(file, { ignoreIfExists: true, contents: Buffer.from("{}\n") });
  await vscode.workspace.applyEdit(create);
  await vscode.window.showTextDocument(file);
}
