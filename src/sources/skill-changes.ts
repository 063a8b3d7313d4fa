/** Each list holds skills' folder names, sorted. */
export interface SkillChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

/** The keys are the paths of the `SKILL.md` files. */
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

export function mergeChanges(all: readonly SkillChanges[]): SkillChanges {
  const names = (heading: keyof SkillChanges) => [...new Set(all.flatMap((changes) => changes[heading]))].sort();
  return { added: names("added"), changed: names("changed"), removed: names("removed") };
}
