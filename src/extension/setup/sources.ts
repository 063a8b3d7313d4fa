import { basename } from "node:path";
import * as vscode from "vscode";
import { count } from "../../base/text";
import type { SourceUpdate } from "../../library/sources";
import type { App } from "../app";
import { confirm, inform, warn, whileBusy } from "../notices";
import { pickText } from "../plain-text";
import { askFolder } from "./folders";

export async function addSource({ library }: App): Promise<void> {
  const path = await askFolder("Add git checkout");
  const name = path && (await vscode.window.showInputBox({ prompt: "A name for this source", value: basename(path) }));
  if (!path || !name) return;
  const { added, problem } = await library.call("addSource", { name, path });
  if (!added) warn(`There is already a source called ${name}.`);
  else if (problem) warn(problem);
  else inform(`“Update git sources” now pulls ${name}.`);
}

export async function removeSource({ library }: App): Promise<void> {
  const items = (await library.call("listSources")).map(({ name, path }) => {
    return { name, label: pickText(name), description: pickText(path) };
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
