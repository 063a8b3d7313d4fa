import { basename } from "node:path";
import * as vscode from "vscode";
import { count } from "../../base/text";
import type { SourceUpdate } from "../../library/sources";
import type { App } from "../app";
import { confirm, inform, warn, whileBusy } from "../notices";
import { quickPickText } from "../plain-text";

export async function addFolder(app: App): Promise<void> {
  const folder = await askFolder("Add skills folder");
  if (folder) await searchFolder(app, folder);
}

async function searchFolder({ library, model }: App, folder: string): Promise<void> {
  const { total } = await whileBusy("Looking for skills", library.call("countSkillsIn", folder));
  const { added } = await library.call("addDir", folder);
  await model.refresh();
  if (!added) return inform(`${folder} is searched already.`);
  if (total > 0) return inform(`Added ${folder}, with ${count(total, "skill")}.`);
  warn(`Added ${folder}, but it has no skills yet. A skill is a folder with a SKILL.md.`, {
    Undo: () => library.call("removeDir", folder).then(model.refresh),
  });
}

export async function removeFolder({ library, model }: App): Promise<void> {
  const folders = await library.call("removableFolders");
  const items = folders.map(({ path, label, exists }) => ({
    path,
    label: quickPickText(label),
    description: exists ? "" : "no longer exists",
  }));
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

export async function addSource(app: App): Promise<void> {
  const { library } = app;
  const path = await askFolder("Add git checkout");
  if (!path) return;
  const name = await vscode.window.showInputBox({ prompt: "A name for this source", value: basename(path) });
  if (!name) return;
  const { added, problem } = await library.call("addSource", { name, path });
  if (!added) return warn(`There is already a source called ${name}.`);
  if (problem)
    return warn(`Added the source ${name}, but ${problem} Updating it fails until you clone it there.`, {
      Undo: () => library.call("removeSource", name),
    });
  const done = `“Update git sources” now pulls ${name}.`;
  const { unsearched } = await whileBusy("Looking for skills", library.call("countSkillsIn", path));
  if (unsearched === 0) return inform(done);
  inform(`${done} It has ${count(unsearched, "skill")} that Skill Router does not search yet.`, {
    "Search this folder too": () => searchFolder(app, path),
  });
}

export async function removeSource({ library }: App): Promise<void> {
  const items = (await library.call("listSources")).map(({ name, path }) => {
    return { name, label: quickPickText(name), description: quickPickText(path) };
  });
  if (items.length === 0) return inform("There are no git sources.");
  const choice = await vscode.window.showQuickPick(items, { title: "Remove which source? Its files stay." });
  if (choice && (await library.call("removeSource", choice.name))) inform(`Removed the source ${choice.name}.`);
}

export async function updateSources(app: App): Promise<void> {
  const { library, model } = app;
  const sources = (await library.call("listSources")).filter(({ disabled }) => !disabled);
  if (sources.length === 0) return inform("There are no git sources.", { "Add one": () => addSource(app) });
  const plan = sources.map(({ name, path, install }) => `${name}: pull ${[path, ...install].join(", then run ")}`);
  if (!(await confirm(`Update ${count(sources.length, "source")}?`, plan, "Update"))) return;
  const updates = (await whileBusy("Updating sources", library.callOnce("updateSources"))).sources;
  for (const { name, error } of updates) if (error) warn(`${name}: ${error}`);
  const done = updates.filter(({ outcome }) => outcome !== "failed" && outcome !== "disabled");
  if (done.length > 0) inform(done.map(describe).join(" "));
  await model.refresh();
}

function describe({ name, outcome, skills }: SourceUpdate): string {
  const changes = Object.entries(skills).flatMap(([how, names]) =>
    names.length > 0 ? `${how} ${names.join(", ")}` : [],
  );
  return `${name}: ${changes.join("; ") || (outcome === "current" ? "up to date" : "no skill changed")}.`;
}
