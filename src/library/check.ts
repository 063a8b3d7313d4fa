export type { CheckReport, Finding, Fix } from "../doctor/check/finding";
export { checkSkills, checkText } from "../doctor/check/run";
