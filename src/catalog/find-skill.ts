import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { expandPath, type Host } from "../base/host";
import { statOf } from "../cache/trail";
import { SKILL_FILE } from "../skills/walk";
import { groupNames, pluginNames, type Skill } from "./skill";

/** Finds skills by NAME or by file. Each index is built when it is first needed, since most commands need only one. */
export class SkillLookup {
  private byFile: Map<string, Skill> | undefined;
  private byLowerCaseName: Map<string, Skill[]> | undefined;

  constructor(
    private readonly host: Host,
    private readonly skills: readonly Skill[],
  ) {}

  at(realPath: string): Skill | undefined {
    this.byFile ??= new Map(this.skills.map((skill) => [skill.realPath, skill]));
    return this.byFile.get(realPath);
  }

  /**
   * Returns the skills with this name, folder name, `plugin:name` or path. Case matters only where it tells skills
   * apart.
   */
  called(typed: string): Skill[] {
    this.byLowerCaseName ??= groupBy(this.skills, (skill) => namesOf(skill).map((name) => name.toLowerCase()));
    const inAnyCase = [...new Set(this.byLowerCaseName.get(typed.toLowerCase()))];
    const exact = inAnyCase.filter((skill) => namesOf(skill).includes(typed));
    if (exact.length > 0) return exact;
    const path = expandPath(this.host, typed);
    const file = basename(path) === SKILL_FILE ? path : join(path, SKILL_FILE);
    if (!statOf(file)) return inAnyCase;
    const skill = this.at(realpathSync.native(file));
    return skill ? [skill] : [];
  }
}

/** Returns the one skill among those that fit a NAME, or throws. Identical copies count as one. */
export function onlySkill(fitting: readonly Skill[], typed: string): Skill {
  const [first] = fitting;
  if (!first) throw new UserError(`No skill is called "${typed}". Run skrt list to see them all.`);
  if (fitting.every(({ hash }) => hash === first.hash)) return first;
  const paths = fitting.map(({ path }) => `  ${path}`).join("\n");
  throw new UserError(`"${typed}" fits ${fitting.length} different skills. Give the path of one:\n${paths}`);
}

function namesOf(skill: Skill): string[] {
  return [...groupNames([skill]), ...pluginNames(skill)];
}
