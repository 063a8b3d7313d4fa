import * as vscode from "vscode";
import type { App } from "../app";
import { inform, warn } from "../notices";
import { pickText } from "../plain-text";

export async function addFolder({ library, model }: App): Promise<void> {
  const folder = await askFolder("Add skills folder");
  if (!folder) return;
  const { added } = await library.call("addDir", folder);
  inform(added ? `Skills in ${folder} are now routed.` : `${folder} is searched already.`);
  await model.refresh();
}

export async function removeFolder({ library, model }: App): Promise<void> {
  const folders = (await library.call("listFolders")).filter(({ origin, exists }) => origin !== "removed" && exists);
  const items = folders.map(({ path, label }) => ({ path, label: pickText(label) }));
  if (items.length === 0) return inform("There is no skills folder to remove.");
  const choice = await vscode.window.showQuickPick(items, { title: "Stop searching which folder? Its files stay." });
  if (!choice) return;
  const { removed } = await library.call("removeDir", choice.path);
  if (!removed) return warn(`${choice.path} cannot be removed.`);
  inform(`${choice.path} is no longer searched.`, {
    Undo: () => library.call("addDir", choice.path).then(model.refresh),
  });
  await model.refresh();
}

export async function askFolder(openLabel: string): Promise<string | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    canSelectFolders: true,
    canSelectFiles: false,
    openLabel,
    title: openLabel,
  });
  return chosen?.[0]?.fsPath;
}
