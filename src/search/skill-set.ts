import { groupMetadata, isLoadedBy, offeredCopy, type Skill } from "../catalog/skill";
import { type Library, NAME_MARK, type SkillMetadata, skillOf } from "../ranking/skill-index";
import { withoutSeparators } from "../ranking/words";
import type { Keywords } from "./keyword-index";

/** The skills that a router ranks. */
export interface SkillSet {
  keywords: Keywords;
  /** Returns the identical copies at this position of the index. */
  group(id: number): Skill[];
  foundAgents: readonly string[];
}

/** The agents that ask decide which skills may be offered, and which copy of each. */
export interface Askers {
  agents?: readonly string[];
  /** Leaves out every group of copies that fails it. */
  accepts?(copies: readonly Skill[], position: number): boolean;
}

export interface OfferedSkill extends SkillMetadata {
  copy: Skill;
  position: number;
}

/** Returns the skills as ranking sees them for these agents. */
export function libraryFor(
  { keywords, group, foundAgents }: SkillSet,
  { agents = [], accepts }: Askers = {},
): Library<OfferedSkill> {
  /** An agent that has a skill of this name gets its own or none, however little the copies differ. */
  function yieldsToNamesake(id: number, copies: readonly Skill[]): boolean {
    const notLoading = agents.filter((agent) => !isLoadedBy(copies, agent));
    const name = copies[0]?.name ?? "";
    if (notLoading.length === 0) return false;
    return [...keywords.postings(NAME_MARK + withoutSeparators(name))]
      .map(skillOf)
      .filter((other) => other !== id)
      .map(group)
      .some((other) => other[0]?.name === name && notLoading.some((agent) => isLoadedBy(other, agent)));
  }

  return {
    index: keywords,
    skillAt(id) {
      const copies = group(id);
      if (accepts?.(copies, id) === false || yieldsToNamesake(id, copies)) return undefined;
      const copy = offeredCopy(copies, foundAgents, agents);
      return copy && { copy, position: id, ...groupMetadata(copies) };
    },
  };
}
