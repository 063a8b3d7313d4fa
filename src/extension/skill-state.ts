import { count } from "../base/text";
import { lastUse, type VisibilityWord, visibilityWord } from "../library/display";
import type { AgentInfo, SkillInAgent, SkillInfo } from "./child/overview";

/** The states are in the order of the tree's groups, where what needs attention comes first. */
export const STATES = {
  unreadable: { title: "Unreadable", icon: "error", color: "list.errorForeground" },
  cut: { title: "Cut by the budget", icon: "circle-outline", color: "editorWarning.foreground" },
  full: { title: "Shown in full", icon: "circle-filled", color: "charts.green" },
  parked: { title: "Parked", icon: "archive", color: "charts.blue" },
  disabled: { title: "Disabled", icon: "circle-slash", color: "disabledForeground" },
  shadowed: { title: "Shadowed", icon: "layers", color: "disabledForeground" },
  dormant: { title: "Dormant", icon: "watch", color: "disabledForeground" },
  absent: { title: "Absent from every agent", icon: "dash", color: "icon.foreground" },
} as const satisfies Record<VisibilityWord, object>;

interface SkillInView {
  skill: SkillInfo;
  state: VisibilityWord;
  groupAgent?: string;
}

/** What can be done to a row. Under an agent's group, only that agent counts. */
export const CAN_DO = {
  open: () => true,
  park: (row) => canChange(row) && (row.state === "full" || row.state === "cut"),
  hide: ({ skill, groupAgent }) =>
    skill.inAgents.some((inAgent) => keepsName(inAgent) && inAgent.agent === (groupAgent ?? inAgent.agent)),
  unpark: ({ state, skill, groupAgent }) =>
    state === "parked" || (!groupAgent && skill.inAgents.some(({ parked }) => parked)),
  disable: (row) => canChange(row) && (row.state === "full" || row.state === "cut" || row.state === "parked"),
  enable: ({ state }) => state === "disabled",
  pin: ({ skill }) => !skill.ours && !skill.problem && skill.pins.length === 0,
  unpin: ({ skill }) => skill.pins.length > 0,
} satisfies Record<string, (row: SkillInView) => boolean>;

export type SkillAction = keyof typeof CAN_DO;

/** Returns the skill in this agent or, if it does not find the skill, in the most recently used one that does. */
export function skillIn(skill: SkillInfo, agent: string | undefined): SkillInAgent | undefined {
  return skill.inAgents.find((inAgent) => inAgent.agent === agent) ?? skill.inAgents[0];
}

export function stateOf(skill: SkillInfo, inAgent: SkillInAgent | undefined): VisibilityWord {
  if (inAgent) return visibilityWord(inAgent);
  return skill.problem ? "unreadable" : "absent";
}

/** Tells whether it is parked with its name still listed. */
export function keepsName({ parked, shown }: SkillInAgent): boolean {
  return parked && shown === "name";
}

/** Returns text such as "3 uses, last 2 days ago", "never used" or "no history". */
export function usage(inAgent: SkillInAgent, agents: readonly AgentInfo[], now: number): string {
  const last = lastUseIn(inAgent, agents, now);
  if (inAgent.uses === 0) return last;
  return count(inAgent.uses, "use") + (inAgent.lastUsed === null ? "" : `, last ${last}`);
}

export function lastUseIn(inAgent: SkillInAgent, agents: readonly AgentInfo[], now: number): string {
  const agent = agents.find(({ agent }) => agent === inAgent.agent);
  const last = agent ? lastUse(inAgent, agent, now) : "no history";
  return last === "never" ? "never used" : last;
}

export function cost(inAgent: SkillInAgent, agents: readonly AgentInfo[]): string {
  const estimated = agents.find(({ agent }) => agent === inAgent.agent)?.listing.estimated;
  return (estimated && inAgent.tokens > 0 ? "~" : "") + count(inAgent.tokens, "token");
}

export function agentTitle(id: string, agents: readonly AgentInfo[]): string {
  return agents.find(({ agent }) => agent === id)?.title ?? id;
}

function canChange({ skill, groupAgent }: SkillInView): boolean {
  return !skill.ours && skill.inAgents.some(({ agent, blockedBy }) => !blockedBy && agent === (groupAgent ?? agent));
}
