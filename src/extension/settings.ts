import * as vscode from "vscode";
import type { Grouping, Sorting } from "./tree/groups";

interface Settings {
  /** An agent's id, or `auto` for the one used most recently. */
  agent: string;
  chat: "auto" | "editor" | "claude" | "clipboard";
  codeLens: boolean;
  terminalCommand: boolean;
}

/** What the editor remembers for us between windows. */
interface Stored {
  grouping: Grouping;
  sorting: Sorting;
  /** Real paths of the skills last chosen in the picker, newest first. */
  recent: string[];
}

const SECTION = "skillRouter";
const STORED_DEFAULTS: Stored = { grouping: "source", sorting: "name", recent: [] };

export function setting<Key extends keyof Settings>(key: Key): Settings[Key] {
  return vscode.workspace.getConfiguration(SECTION).get(key) as Settings[Key];
}

/** Writes where the value in force comes from, or the change would not show. */
export async function changeSetting<Key extends keyof Settings>(key: Key, value: Settings[Key]): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  await settings.update(key, value, settings.inspect(key)?.workspaceValue === undefined);
}

export function onSettingChange(key: keyof Settings, listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`${SECTION}.${key}`)) listener();
  });
}

export function stored<Key extends keyof Stored>(context: vscode.ExtensionContext, key: Key): Stored[Key] {
  return context.globalState.get(key, STORED_DEFAULTS[key]);
}

export function store<Key extends keyof Stored>(context: vscode.ExtensionContext, key: Key, value: Stored[Key]): void {
  void context.globalState.update(key, value);
}

/** Sets a key that `when` clauses in the manifest read. */
export function setContext(key: "noSkills" | "filtered" | "connected", value: boolean): void {
  void vscode.commands.executeCommand("setContext", `${SECTION}.${key}`, value);
}
