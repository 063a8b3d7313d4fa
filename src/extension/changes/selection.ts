import * as vscode from "vscode";
import type { App } from "../app";
import type { SkillInfo } from "../child/overview";
import { quickPickText } from "../plain-text";
import { CAN_DO, type SkillAction, skillIn, stateOf } from "../skill-state";
import type { TreeNode } from "../tree/groups";

export interface Selection<Skill = SkillInfo> {
  skills: Skill[];
  /** Given when the place where they were chosen says which agents are meant. */
  agents?: string[];
}

/**
 * Returns the skills that a command is for. The tree passes the clicked row and, if that is one of several selected,
 * all of them. From the palette there are no arguments, and the user picks.
 */
export async function selectedSkills(app: App, action: SkillAction, args: unknown[]): Promise<Selection | undefined> {
  const [clicked, selected = [clicked]] = args as [TreeNode | undefined, (TreeNode | undefined)[] | undefined];
  if (!clicked?.kind) return pickSkills(app, action);
  const nodes = (selected.includes(clicked) ? selected : [clicked])
    .flatMap((node) => (node?.kind === "group" ? node.children : (node ?? [])))
    .filter(CAN_DO[action]);
  if (nodes.length === 0) return undefined;
  const agents = [...new Set(nodes.flatMap(({ groupAgent }) => groupAgent ?? []))];
  return { skills: [...new Set(nodes.map(({ skill }) => skill))], agents: agents.length > 0 ? agents : undefined };
}

async function pickSkills({ model }: App, action: SkillAction): Promise<Selection | undefined> {
  const { skills } = await model.complete();
  const agent = model.agent?.agent;
  const stateIn = (skill: SkillInfo) => stateOf(skill, skillIn(skill, agent));
  const items = skills
    .filter((skill) => CAN_DO[action]({ skill, state: stateIn(skill) }))
    .map((skill) => ({ skill, label: quickPickText(skill.name), description: quickPickText(skill.source) }));
  const placeHolder = items.length > 0 ? `Choose the skills to ${action}` : `There is no skill to ${action}`;
  const chosen = await vscode.window.showQuickPick(items, { placeHolder, canPickMany: items.length > 0 });
  return Array.isArray(chosen) && chosen.length > 0 ? { skills: chosen.map(({ skill }) => skill) } : undefined;
}
