// What a front end needs to show results. None of it reads a file, so the extension host and the report page may load it.
export { isListed, type Visibility, type VisibilityWord, visibilityWord } from "../agents/visibility";
export * from "../doctor/offers-report";
export type * from "../doctor/report";
export * from "../doctor/rows";
export * from "../doctor/status-text";
export * from "../doctor/wording";
export { canBeUndone, changesNothing, type Plan, type PlanRequest } from "../parking/plan/plan";
export { NO_MATCH_BELOW } from "../ranking/score";
export { agentIdsOf } from "../setup/patch";
