import * as vscode from "vscode";
import { count } from "../base/text";
import type { SkillInfo } from "./child/overview";

export async function openSkill(path: string): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path));
}

export async function copyPaths(skills: readonly SkillInfo[]): Promise<void> {
  await vscode.env.clipboard.writeText(skills.map(({ path }) => path).join("\n"));
  vscode.window.setStatusBarMessage(`Copied ${count(skills.length, "path")}`, 3000);
}
