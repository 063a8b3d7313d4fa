export { applyPlan, refreshCopy } from "../parking/apply/apply";
export { writeLaunchers } from "../parking/install/installed-copy";
export { describePlan, summarisePlan } from "../parking/plan/describe";
export { makePlan } from "../parking/plan/make-plan";
export { canBeUndone, changesNothing, needsIndex, type Plan, type PlanRequest } from "../parking/plan/plan";
export { DEFAULT_UNUSED_DAYS } from "../parking/plan/unused";
export { connectionStatus, filesThatDrift } from "../parking/status";
export { setupPath } from "../setup/setup";
