export type { CheckReport, Finding, Fix } from "../doctor/check/finding";
export { type CheckOptions, checkSkills, checkText } from "../doctor/check/run";
