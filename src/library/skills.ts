export type { Problem } from "../base/errors";
export { catalogStamp, checkAgents, listSkills, showSkill } from "../catalog/list-skills";
export type { Skill } from "../catalog/skill";
