import * as vscode from "vscode";
import { count } from "../../base/text";
import { offersAndTaken } from "../../library/display";
import type { AgentInfo, SkillInAgent, SkillInfo } from "../child/overview";
import { escapeMarkdown, shortLine } from "../plain-text";
import { agentTitle, CAN_DO, cost, lastUseIn, type SkillAction, STATES, stateOf, usage } from "../skill-state";
import type { GroupNode, SkillNode, Sorting } from "./groups";

export function groupItem({ id, title, icon, children }: GroupNode, expanded: boolean): vscode.TreeItem {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(shortLine(title), expanded ? Expanded : Collapsed);
  const tokens = children.reduce((sum, { inAgent }) => sum + (inAgent?.tokens ?? 0), 0);
  item.id = id;
  item.iconPath = new vscode.ThemeIcon(icon);
  item.description = count(children.length, "skill") + (tokens > 0 ? ` · ${count(tokens, "token")}` : "");
  item.tooltip = shortLine(title);
  item.contextValue = allowedActions(children, ["park", "hide", "unpark"]);
  return item;
}

export function skillItem(node: SkillNode, agents: readonly AgentInfo[], sorting: Sorting): vscode.TreeItem {
  const { skill, inAgent, state } = node;
  const item = new vscode.TreeItem(shortLine(skill.name, 100));
  const marks = [skill.pins.length > 0 && "pinned", state !== "full" && state !== "absent" && state];
  const figures = inAgent ? figuresOf(inAgent, agents, sorting) : [];
  item.id = node.id;
  item.description = [...marks, ...figures].filter(Boolean).join(" · ");
  item.iconPath = new vscode.ThemeIcon(STATES[state].icon, new vscode.ThemeColor(STATES[state].color));
  item.accessibilityInformation = { label: `${item.label}, ${item.description}` };
  item.contextValue = allowedActions([node], Object.keys(CAN_DO) as SkillAction[]);
  // The editor treats this command as the Explorer's own: a click previews, and a double click or Enter goes there.
  item.command = { title: "Open skill", command: "vscode.open", arguments: [vscode.Uri.file(skill.path)] };
  return item;
}

export function skillTooltip(skill: SkillInfo, agents: readonly AgentInfo[]): vscode.MarkdownString {
  const lines = skill.inAgents.map((inAgent) => {
    const state = STATES[stateOf(skill, inAgent)].title.toLowerCase();
    const facts = [
      state,
      cost(inAgent, agents),
      usage(inAgent, agents, Date.now()),
      inAgent.offered.offers > 0 && offersAndTaken(inAgent.offered),
      inAgent.note,
      inAgent.blockedBy && `it cannot be parked until you fix ${inAgent.blockedBy}`,
    ];
    return `- **${agentTitle(inAgent.agent, agents)}**: ${escapeMarkdown(facts.filter(Boolean).join(" · "))}`;
  });
  const paragraphs = [
    `**${escapeMarkdown(skill.name, 100)}**`,
    escapeMarkdown(skill.problem ?? skill.description, 600),
    lines.join("\n") || (skill.problem ? "" : "No agent on this machine lists it. It is still routed."),
    escapeMarkdown(skill.path, 600),
  ];
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
}

/** The figure that the rows are sorted by comes first, because a narrow view cuts off the end. */
function figuresOf(inAgent: SkillInAgent, agents: readonly AgentInfo[], sorting: Sorting): string[] {
  const tokens = cost(inAgent, agents);
  return sorting === "uses"
    ? [usage(inAgent, agents, Date.now()), tokens]
    : [tokens, lastUseIn(inAgent, agents, Date.now())];
}

/** Returns the words that the manifest's menus look for. */
function allowedActions(nodes: readonly SkillNode[], wanted: SkillAction[]): string {
  return wanted.filter((action) => nodes.some(CAN_DO[action])).join(" ");
}
