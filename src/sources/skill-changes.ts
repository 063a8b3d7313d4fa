/** Skills' folder names, sorted. */
export interface SkillChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

/** By the path of each `SKILL.md`. */
export type SkillVersions = Map<string, { name: string; version: string }>;

export function compareSkills(before: SkillVersions, after: SkillVersions): SkillChanges {
  const changes: SkillChanges = { added: [], changed: [], removed: [] };
  for (const [path, { name, version }] of after) {
    const earlier = before.get(path);
    if (earlier?.version !== version) changes[earlier ? "changed" : "added"].push(name);
  }
  for (const [path, { name }] of before) if (!after.has(path)) changes.removed.push(name);
  return changes;
}

/** Each name once under each heading. */
export function mergeChanges(all: readonly SkillChanges[]): SkillChanges {
  const names = (heading: keyof SkillChanges) => [...new Set(all.flatMap((changes) => changes[heading]))].sort();
  return { added: names("added"), changed: names("changed"), removed: names("removed") };
}
