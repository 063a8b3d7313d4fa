import * as vscode from "vscode";
import { count } from "../base/text";
import type { App } from "./app";
import type { SkillInfo } from "./child/overview";
import { confirm, inform, whileBusy } from "./notices";
import { quickPickText, shortLine } from "./plain-text";

export function pin(app: App, skills: readonly SkillInfo[]): Promise<void> {
  const names = skills.map(({ name }) => name);
  return changePins(app, "Pin", names);
}

export function unpin(app: App, skills: readonly SkillInfo[]): Promise<void> {
  return changePins(
    app,
    "Unpin",
    skills.flatMap(({ pins }) => pins),
  );
}

/** Offers the pins and not the skills, because a pin stays in the config when its skill is deleted. */
export async function chooseUnpins(app: App): Promise<void> {
  const { pins, skills } = await app.model.complete();
  if (pins.length === 0) return inform("No skill is pinned.");
  const items = pins.map((name) => {
    const source = skills.find((skill) => skill.pins.includes(name))?.source;
    return { name, label: quickPickText(name), description: quickPickText(source ?? "no such skill here") };
  });
  const chosen = await vscode.window.showQuickPick(items, {
    placeHolder: "Choose the skills to unpin",
    canPickMany: true,
  });
  await changePins(app, "Unpin", chosen?.map(({ name }) => name) ?? []);
}

export async function suggestPins(app: App): Promise<void> {
  const suggestions = await whileBusy("Counting uses", app.library.call("suggestPins"));
  if (suggestions.length === 0) return inform("No unpinned skill has been used yet.");
  const items = suggestions.map(({ name, uses, agents }) => {
    return {
      name,
      label: quickPickText(name),
      description: `${count(uses, "use")} in ${agents.join(", ")}`,
      picked: true,
    };
  });
  const chosen = await vscode.window.showQuickPick(items, { title: "Pin the skills you use most", canPickMany: true });
  await changePins(app, "Pin", chosen?.map(({ name }) => name) ?? []);
}

/** A single pin is a toggle, so only several at once are shown first. */
async function changePins({ library, model }: App, verb: "Pin" | "Unpin", names: string[]): Promise<void> {
  const [change, inverse] =
    verb === "Pin" ? (["addPins", "removePins"] as const) : (["removePins", "addPins"] as const);
  if (names.length === 0) return;
  const plan = [
    shortLine(names.join(", "), 600),
    "",
    "This changes “pinned” in ~/.skrt/config.json, which skrt shares.",
  ];
  if (names.length > 1 && !(await confirm(`${verb} ${count(names.length, "skill")}?`, plan, verb))) return;
  const changed = await library.call(change, names);
  await model.refresh();
  // The second click of a double click finds its work done.
  if (changed.length === 0) return;
  inform(`${verb}ned ${changed.length === 1 ? changed[0] : count(changed.length, "skill")}.`, {
    Undo: () => library.call(inverse, changed).then(model.refresh),
  });
}
