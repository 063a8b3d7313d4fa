import { isAbsolute } from "node:path";
import { matchesWildcard } from "../../agents/common/wildcard";
import type { Entry } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { onlySkill } from "../../catalog/find-skill";
import type { Skill } from "../../catalog/skill";
import { isGlob } from "../../setup/setup";
import type { Planner } from "./planner";
import type { AgentView } from "./view";

/** Turns the NAMEs of a command into skills, and those into each agent's entries. The editor names thousands at once. */
export class NameResolver {
  private readonly entriesByFile = new Map<AgentView, Map<string, Entry[]>>();

  constructor(
    private readonly planner: Planner,
    private readonly views: readonly AgentView[],
  ) {}

  /**
   * Returns the skill that a NAME means, with its identical copies, or all that a glob matches. Throws if there is
   * none.
   */
  skills(typed: string): Skill[] {
    const { lookup, skills } = this.planner;
    const listedAs = (fits: (name: string) => boolean) => {
      const entries = this.views.flatMap(({ inventory }) => inventory.entries.filter(({ name }) => fits(name)));
      const files = new Set(entries.map(({ realPath }) => realPath));
      return skills.filter(({ realPath }) => files.has(realPath));
    };
    if (isGlob(typed) && !isAbsolute(typed)) {
      const fits = (name: string) => matchesWildcard(typed, name);
      const matched = new Set([
        ...listedAs(fits),
        ...skills.filter(({ name, places }) => fits(name) && !places[0]?.plugin),
      ]);
      if (matched.size === 0) throw new UserError(`No skill matches "${typed}". Run skrt list to see them all.`);
      return [...matched];
    }
    const called = lookup.called(typed);
    const listed = called.length === 0 ? listedAs((name) => name === typed) : [];
    if (listed.length > 0) return listed;
    // Skills that only other agents load do not compete for the name.
    const loaded = called.filter(({ agents }) => this.views.some(({ agent }) => agents.includes(agent.id)));
    const fitting = loaded.length > 0 ? loaded : called;
    onlySkill(fitting, typed);
    return fitting;
  }

  /** Returns all of an agent's entries for one file. */
  entriesAt(view: AgentView, realPath: string): Entry[] {
    const byFile = this.entriesByFile.get(view) ?? groupBy(view.inventory.entries, (entry) => [entry.realPath]);
    this.entriesByFile.set(view, byFile);
    return byFile.get(realPath) ?? [];
  }

  /** Returns the entries that stand for these skills. A second link to a file is shadowed, and is left out. */
  entries(view: AgentView, skills: readonly Skill[]): Entry[] {
    const entries = skills.flatMap(({ realPath }) => this.entriesAt(view, realPath));
    const loaded = entries.filter(({ reason }) => reason !== "shadowed");
    return loaded.length > 0 ? loaded : entries.slice(0, 1);
  }
}

/** Tells whether a plugin's id is what was typed, with or without its marketplace. */
export function isPluginCalled(id: string, typed: string): boolean {
  return matchesWildcard(typed, id) || matchesWildcard(typed, id.replace(/@.*/, ""));
}
