import * as vscode from "vscode";
import { count, oneLine, printableJson } from "../base/text";
import type { App } from "./app";
import type { SkillInfo } from "./child/overview";
import { inform, log } from "./notices";
import { shortLine } from "./plain-text";
import { setting } from "./settings";

export async function openSkill(path: string): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path));
}

export async function copyPaths(skills: readonly SkillInfo[]): Promise<void> {
  await vscode.env.clipboard.writeText(skills.map(({ path }) => path).join("\n"));
  vscode.window.setStatusBarMessage(`Copied ${count(skills.length, "path")}`, 3000);
}

const CHATS = [
  // Without `isPartialQuery` the prompt would be sent at once. Recent builds of Cursor take the same command.
  { id: "editor", command: "workbench.action.chat.open", args: (query: string) => [{ query, isPartialQuery: true }] },
  { id: "claude", command: "claude-vscode.editor.open", args: (prompt: string) => [undefined, prompt] },
];

/** Fills a chat's input and leaves it unsent. Pasting by command could land in the user's file, so we never do. */
export async function putInChat({ model }: App, request: string, skill: SkillInfo): Promise<void> {
  // A line break in a folder's name could pass for the user's own words.
  const path = oneLine(skill.path) === skill.path ? skill.path : printableJson(skill.path);
  const prompt = `Use the ${printableJson(shortLine(skill.name, 80))} skill: read ${path}\n\n${request.trim()}`;
  for (const { command, args } of await usableChats(model.agent?.agent)) {
    try {
      await vscode.commands.executeCommand(command, ...args(prompt));
      return;
    } catch {
      log().warn(`${command} failed.`);
    }
  }
  await vscode.env.clipboard.writeText(prompt);
  inform("The request and its skill are on the clipboard. Paste them into your agent's chat.");
}

async function usableChats(agent: string | undefined): Promise<typeof CHATS> {
  const wanted = setting("chat");
  const commands = new Set(await vscode.commands.getCommands(true));
  // A command that an extension contributes is not registered until that extension starts.
  for (const { packageJSON } of vscode.extensions.all) {
    for (const contributed of [packageJSON.contributes?.commands ?? []].flat()) commands.add(contributed.command);
  }
  const editorChatIsOff = vscode.workspace.getConfiguration("chat").get("disableAIFeatures") === true;
  return CHATS.filter(({ id, command }) => commands.has(command) && !(id === "editor" && editorChatIsOff))
    .filter(({ id }) => wanted === "auto" || wanted === id)
    .sort((a, b) => Number(b.id === agent) - Number(a.id === agent));
}
