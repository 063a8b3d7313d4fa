export type { FileMessage } from "../check/triggers/cases";
export { type CaseResult, runTriggerTests, type TriggerReport } from "../check/triggers/run";
