import * as vscode from "vscode";
import { UserError } from "../../base/errors";
import type { App } from "../app";
import type { SkillInfo } from "../child/overview";
import { quickPickText } from "../plain-text";

/** Adds a request to a skill's cases through the editor, so that it can be undone and unsaved edits are kept. */
export async function addCase({ library }: App, skill: SkillInfo, request: string): Promise<void> {
  const choice = await vscode.window.showQuickPick(
    [
      { label: "Should trigger", iconPath: new vscode.ThemeIcon("pass"), shouldTrigger: true },
      { label: "Should not trigger", iconPath: new vscode.ThemeIcon("circle-slash"), shouldTrigger: false },
    ],
    { title: `Add a trigger case to ${quickPickText(skill.name)}`, placeHolder: quickPickText(request) },
  );
  if (!choice) return;
  const file = await library.call("casesFileOf", skill.path);
  const uri = vscode.Uri.file(file);
  const creation = new vscode.WorkspaceEdit();
  creation.createFile(uri, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(creation);
  const document = await vscode.workspace.openTextDocument(uri);
  const added = { query: request.trim(), shouldTrigger: choice.shouldTrigger };
  const { start, end, text } = await library.call("caseEdit", file, document.getText(), added);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  const isSaved = (await vscode.workspace.applyEdit(edit)) && (!document.isDirty || (await document.save()));
  if (!isSaved) throw new UserError(`The case could not be saved in ${file}.`);
  const place = document.positionAt(start + text.length);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(place, place) });
}
