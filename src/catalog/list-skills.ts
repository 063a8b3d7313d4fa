import { agentById } from "../agents";
import type { Problem } from "../base/errors";
import type { Host } from "../base/host";
import { readIfPresent } from "../base/read-file";
import { readConfig } from "../store/config";
import { openCatalog } from "./catalog";
import { onlySkill, SkillLookup } from "./find-skill";
import type { Skill } from "./skill";

/** Returns every skill, or those that one of `agents` loads. */
export async function listSkills(
  host: Host,
  agents: readonly string[] = [],
): Promise<{ skills: Skill[]; problems: Problem[]; warnings: string[] }> {
  const config = readConfig(host);
  const catalog = await openCatalog(host, config);
  checkAgents(agents);
  const skills = catalog
    .skills()
    .filter((skill) => agents.length === 0 || agents.some((id) => skill.agents.includes(id)));
  return { skills, problems: catalog.problems(), warnings: config.warnings };
}

/** Throws for an id that names no agent. */
export function checkAgents(ids: readonly string[]): void {
  for (const id of ids) agentById(id);
}

export async function showSkill(host: Host, name: string): Promise<{ skill: Skill; text: string }> {
  const skill = onlySkill(new SkillLookup(host, (await listSkills(host)).skills).called(name), name);
  return { skill, text: readIfPresent(skill.realPath) ?? "" };
}

/** Changes whenever a skill, a skills folder or a settings file that the catalog was made from does. */
export async function catalogStamp(host: Host): Promise<string> {
  return (await openCatalog(host, readConfig(host))).stamp;
}
