export type { Problem } from "../base/errors";
export { cachedCatalogSummary } from "../catalog/catalog";
export { catalogStamp, checkAgents, listSkills, showSkill } from "../catalog/list-skills";
export type { Skill } from "../catalog/skill";
