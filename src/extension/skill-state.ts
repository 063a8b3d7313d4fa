import { count } from "../base/text";
import { lastUse } from "../library/display";
import type { AgentInfo, SkillInfo, Standing } from "./child/overview";

/** In the order of the tree's groups: what needs attention comes first. */
export const STATES = {
  broken: { title: "Broken", icon: "error", color: "list.errorForeground" },
  cut: { title: "Cut by the budget", icon: "circle-outline", color: "editorWarning.foreground" },
  listed: { title: "Listed in full", icon: "circle-filled", color: "charts.green" },
  parked: { title: "Parked", icon: "archive", color: "charts.blue" },
  disabled: { title: "Disabled", icon: "circle-slash", color: "disabledForeground" },
  shadowed: { title: "Shadowed", icon: "layers", color: "disabledForeground" },
  dormant: { title: "Dormant", icon: "watch", color: "disabledForeground" },
  unlisted: { title: "Listed by no agent", icon: "dash", color: "icon.foreground" },
} as const;

export type State = keyof typeof STATES;

/** What can be done to a row. Under an agent's group, only that agent counts. */
export const ABILITIES = {
  open: () => true,
  park: ({ state, skill }) => !skill.ours && (state === "listed" || state === "cut"),
  hide: ({ skill, groupAgent }) =>
    skill.standings.some((standing) => keepsName(standing) && standing.agent === (groupAgent ?? standing.agent)),
  unpark: ({ state, skill, groupAgent }) =>
    state === "parked" || (!groupAgent && skill.standings.some(({ parked }) => parked)),
  disable: ({ state, skill }) => !skill.ours && (state === "listed" || state === "cut" || state === "parked"),
  enable: ({ state }) => state === "disabled",
  pin: ({ skill }) => !skill.ours && !skill.problem && skill.pins.length === 0,
  unpin: ({ skill }) => skill.pins.length > 0,
} satisfies Record<string, (row: { skill: SkillInfo; state: State; groupAgent?: string }) => boolean>;

export type Ability = keyof typeof ABILITIES;

/** The standing in this agent or, if it does not find the skill, in the most recently used one that does. */
export function standingIn(skill: SkillInfo, agent: string | undefined): Standing | undefined {
  return skill.standings.find((standing) => standing.agent === agent) ?? skill.standings[0];
}

export function stateOf(skill: SkillInfo, standing: Standing | undefined): State {
  if (!standing) return skill.problem ? "broken" : "unlisted";
  if (standing.reason === "unreadable") return "broken";
  if (standing.parked) return "parked";
  if (standing.reason === "budget") return "cut";
  return standing.reason ?? "listed";
}

/** Whether it is parked with its name still listed. */
export function keepsName({ parked, shown }: Standing): boolean {
  return parked && shown === "name";
}

/** Such as "3 uses, last 2 days ago", "never used" or "no history". */
export function usage(standing: Standing, agents: readonly AgentInfo[], now: number): string {
  const last = lastUseIn(standing, agents, now);
  if (standing.uses === 0) return last;
  return count(standing.uses, "use") + (standing.lastUsed === null ? "" : `, last ${last}`);
}

export function lastUseIn(standing: Standing, agents: readonly AgentInfo[], now: number): string {
  const agent = agents.find(({ agent }) => agent === standing.agent);
  const last = agent ? lastUse(standing, agent, now) : "no history";
  return last === "never" ? "never used" : last;
}

export function cost(standing: Standing, agents: readonly AgentInfo[]): string {
  const estimated = agents.find(({ agent }) => agent === standing.agent)?.listing.estimated;
  return (estimated && standing.tokens > 0 ? "~" : "") + count(standing.tokens, "token");
}

export function agentTitle(id: string, agents: readonly AgentInfo[]): string {
  return agents.find(({ agent }) => agent === id)?.title ?? id;
}
