import { wordFilter } from "../../base/text";
import type { VisibilityWord } from "../../library/display";
import type { Overview, SkillInAgent, SkillInfo } from "../child/overview";
import { STATES, skillIn, stateOf } from "../skill-state";

export type Grouping = "source" | "agent" | "state";
export type Sorting = "name" | "cost" | "uses";

export interface Arrangement {
  grouping: Grouping;
  sorting: Sorting;
  filter: string;
  /** Whose figures the rows show, unless they are grouped by agent. */
  agent: string | undefined;
}

export interface GroupNode {
  kind: "group";
  id: string;
  title: string;
  icon: string;
  children: SkillNode[];
}

export interface SkillNode {
  kind: "skill";
  /** Each row needs an id of its own, because names repeat, and so does one skill under several agents. */
  id: string;
  skill: SkillInfo;
  inAgent: SkillInAgent | undefined;
  state: VisibilityWord;
  /** The agent whose group it is in. A change to the row is then for that agent alone. */
  groupAgent?: string;
}

export type TreeNode = GroupNode | SkillNode;

/** A longer group would push those below it out of sight. So such a source comes last, and others start closed. */
export const LONG_GROUP = 100;

const ORDERS: Record<Sorting, (a: SkillNode, b: SkillNode) => number> = {
  name: () => 0,
  cost: (a, b) => (b.inAgent?.tokens ?? 0) - (a.inAgent?.tokens ?? 0),
  uses: (a, b) => (b.inAgent?.uses ?? 0) - (a.inAgent?.uses ?? 0),
};

export function arrange({ skills, agents }: Overview, { grouping, sorting, filter, agent }: Arrangement): GroupNode[] {
  // The collator is made here and not on load, because the first one of a process takes milliseconds.
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const headings: Record<Grouping, { key: string; title: string; icon: string }[]> = {
    source: sourcesOf(skills, byName).map((key) => ({ key, title: key, icon: "folder-library" })),
    agent: [...agents.map(({ agent, title }) => ({ key: agent, title, icon: "hubot" })), { key: "", ...STATES.absent }],
    state: Object.entries(STATES).map(([key, state]) => ({ key, ...state })),
  };
  // The editor remembers a closed group by its id, and that must not hide what a filter finds.
  const prefix = filter === "" ? grouping : `${grouping} filtered`;
  const groups = new Map<string, GroupNode>(
    headings[grouping].map(({ key, title, icon }) => [
      key,
      { kind: "group", id: `${prefix}:${key}`, title, icon, children: [] },
    ]),
  );
  const passes = skillFilter(filter);
  for (const skill of skills) {
    const perAgent = grouping === "agent" && skill.inAgents.length > 0;
    for (const inAgent of perAgent ? skill.inAgents : [skillIn(skill, agent)]) {
      const state = stateOf(skill, inAgent);
      if (!passes(skill, state)) continue;
      const groupAgent = perAgent ? inAgent?.agent : undefined;
      const group = groups.get({ source: skill.source, agent: groupAgent ?? "", state }[grouping]);
      group?.children.push({ kind: "skill", id: `${group.id}:${skill.realPath}`, skill, inAgent, state, groupAgent });
    }
  }
  for (const { children } of groups.values()) {
    children.sort((a, b) => ORDERS[sorting](a, b) || byName(a.skill.name, b.skill.name));
  }
  return [...groups.values()].filter(({ children }) => children.length > 0);
}

/** A word that names a state means that state, or "cut" would find every skill that executes something. */
function skillFilter(filter: string): (skill: SkillInfo, state: VisibilityWord) => boolean {
  const words = filter.toLowerCase().split(/\s+/);
  const marks = words.filter((word) => word === "pinned" || Object.hasOwn(STATES, word));
  const hasWords = wordFilter(words.filter((word) => !marks.includes(word)).join(" "));
  return ({ name, folder, source, description, pins }, state) =>
    marks.every((mark) => (mark === "pinned" ? pins.length > 0 : mark === state)) &&
    hasWords(name, folder, source, description);
}

function sourcesOf(skills: readonly SkillInfo[], byName: Intl.Collator["compare"]): string[] {
  const sizes = new Map<string, number>();
  for (const { source } of skills) sizes.set(source, (sizes.get(source) ?? 0) + 1);
  const isLong = (source: string) => Number((sizes.get(source) ?? 0) > LONG_GROUP);
  return [...sizes.keys()].sort((a, b) => isLong(a) - isLong(b) || byName(a, b));
}
