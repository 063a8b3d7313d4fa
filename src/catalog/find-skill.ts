import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { UserError } from "../base/errors";
import { expandPath, type Host } from "../base/host";
import { statOf } from "../cache/trail";
import { SKILL_FILE } from "../skills/walk";
import { groupNames, pluginNames, type Skill } from "./skill";

/** Finds the one skill that a NAME on a command line means. Identical copies count as one. */
export function findSkill(host: Host, skills: readonly Skill[], typed: string): Skill {
  const fitting = skillsCalled(host, skills, typed);
  const [first] = fitting;
  if (!first) throw new UserError(`No skill is called "${typed}". Run skrt list to see them all.`);
  if (fitting.every(({ hash }) => hash === first.hash)) return first;
  const paths = fitting.map(({ path }) => `  ${path}`).join("\n");
  throw new UserError(`"${typed}" fits ${fitting.length} different skills. Give the path of one:\n${paths}`);
}

/**
 * Returns the skills with this name, folder name, `plugin:name` or path. Case matters only where it tells skills apart.
 */
export function skillsCalled(host: Host, skills: readonly Skill[], typed: string): Skill[] {
  const exact = skills.filter((skill) => namesOf(skill).includes(typed));
  if (exact.length > 0) return exact;
  const path = expandPath(host, typed);
  const file = basename(path) === SKILL_FILE ? path : join(path, SKILL_FILE);
  if (statOf(file)) {
    const realPath = realpathSync.native(file);
    return skills.filter((skill) => skill.realPath === realPath);
  }
  return skills.filter((skill) => namesOf(skill).some((name) => name.toLowerCase() === typed.toLowerCase()));
}

function namesOf(skill: Skill): string[] {
  return [...groupNames([skill]), ...pluginNames(skill)];
}
