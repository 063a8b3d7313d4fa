export type { CheckReport, Finding, Fix } from "../check/finding";
export { checkSkills, checkText } from "../check/run";
