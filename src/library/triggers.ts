export { casesFileOf, editToAddCase, type FileMessage } from "../check/triggers/cases";
export { type CaseResult, runTriggerTests, type TriggerReport } from "../check/triggers/run";
export { type FolderCases, findFolderCases, type SkillCase } from "../check/triggers/suite";
