import * as vscode from "vscode";
import { NO_MATCH_BELOW } from "../../library/display";
import type { Answer, Match } from "../../library/routing";
import type { SkillInfo } from "../child/overview";
import type { OverviewModel } from "../overview-model";
import { quickPickText } from "../plain-text";
import { CAN_DO, skillIn, stateOf, usage } from "../skill-state";

export interface Row extends vscode.QuickPickItem {
  /** Headings and messages have no skill. */
  skill?: SkillInfo;
}

export interface RowButton extends vscode.QuickInputButton {
  action: "chat" | "copyPath" | "addCase" | "pin" | "unpin" | "park" | "unpark";
}

const RECENT_ROWS = 8;

const button = (action: RowButton["action"], icon: string, tooltip: string): RowButton => ({
  action,
  iconPath: new vscode.ThemeIcon(icon),
  tooltip,
});
const BUTTONS = {
  chat: button("chat", "comment-discussion", "Put in chat"),
  copyPath: button("copyPath", "copy", "Copy path"),
  addCase: button("addCase", "beaker", "Add as a trigger case"),
  pin: button("pin", "pin", "Pin"),
  unpin: button("unpin", "pinned", "Unpin"),
  park: button("park", "archive", "Park"),
  unpark: button("unpark", "reply", "Unpark"),
};

export function answerRows({ matches }: Answer, model: OverviewModel): Row[] {
  const row = (match: Match) => {
    // The overview can be a moment behind the index.
    const skill = model.skillAt(match.skill.realPath) ?? { ...match.skill, pins: [], inAgents: [] };
    const made = skillRow(
      skill,
      model,
      `${Math.round(match.score)}%`,
      match.reason === "pinned" ? undefined : match.evidence[0],
    );
    // An update of a plugin would replace its folder, and the cases with it.
    const takesCases = !match.skill.places.some(({ plugin }) => plugin);
    return takesCases ? { ...made, buttons: [...(made.buttons ?? []), BUTTONS.addCase] } : made;
  };
  const good = matches.filter(({ score }) => score >= NO_MATCH_BELOW).map(row);
  const weak = section("unlikely", matches.filter(({ score }) => score < NO_MATCH_BELOW).map(row));
  return [...(good.length > 0 ? good : [message("No skill matches this request")]), ...weak];
}

/**
 * Returns what an empty input shows. `picked` are the real paths last chosen here, which come before agents' own uses.
 */
export function startRows(model: OverviewModel, picked: readonly string[]): Row[] {
  const { skills, agents } = model.overview;
  const lastUsed = (skill: SkillInfo) => Math.max(0, ...skill.inAgents.map(({ lastUsed }) => lastUsed ?? 0));
  const used = skills.filter((skill) => lastUsed(skill) > 0).sort((a, b) => lastUsed(b) - lastUsed(a));
  const recent = [...new Set([...picked.flatMap((path) => model.skillAt(path) ?? []), ...used])];
  const row = (skill: SkillInfo) => {
    const inAgent = skill.inAgents.find((inAgent) => inAgent.lastUsed === lastUsed(skill));
    return skillRow(skill, model, inAgent && usage(inAgent, agents, Date.now()));
  };
  const rows = [
    ...section("pinned", skills.filter(({ pins }) => pins.length > 0).map(row)),
    ...section(
      "recent",
      recent
        .filter(({ pins }) => pins.length === 0)
        .slice(0, RECENT_ROWS)
        .map(row),
    ),
  ];
  // The editor reports Enter by position, and may still be showing these rows when the answer's have replaced them.
  // With no heading on top, the first position is the best row of either.
  if (rows.length > 0 || model.stage === "starting") return rows.slice(1);
  return [message(skills.length > 0 ? "Pinned and recent skills will show here" : "No skills were found")];
}

export function message(text: string): Row {
  return { label: quickPickText(text), iconPath: new vscode.ThemeIcon("info"), alwaysShow: true };
}

/**
 * Some editors insist on moving matching labels to the top. A label with no letters matches nothing, so it stays in
 * place.
 */
export function withUnmatchableLabel(row: Row): Row {
  if (row.kind === vscode.QuickPickItemKind.Separator) return row;
  return { ...row, label: " ", description: [row.label, row.description].filter(Boolean).join(" · ") };
}

function skillRow(skill: SkillInfo, model: OverviewModel, lead: string | undefined, why?: string): Row {
  const state = stateOf(skill, skillIn(skill, model.agent?.agent));
  const pinned = skill.pins.length > 0;
  const facts = [lead, model.stage === "complete" && state, pinned && "pinned", why];
  const changes = (["pin", "unpin", "park", "unpark"] as const).filter((change) => CAN_DO[change]({ skill, state }));
  return {
    skill,
    label: quickPickText(skill.name),
    description: quickPickText(facts.filter(Boolean).join(" · ")),
    detail: quickPickText(skill.description),
    buttons: [BUTTONS.chat, BUTTONS.copyPath, ...changes.map((change) => BUTTONS[change])],
    alwaysShow: true,
  };
}

function section(label: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...rows] : [];
}
