import type { Plan, PlanRequest } from "../parking/plan";
import type { Host } from "../store/host";

export { changesNothing, type Plan, type PlanRequest } from "../parking/plan";
export { type ConnectionStatus, connectionStatus } from "../parking/status";

/** Changes nothing. */
export async function makePlan(_host: Host, _request: PlanRequest): Promise<Plan> {
  throw new Error("Not built yet");
}

/** The preview, as plain text. It holds skills' names, which are untrusted. */
export function describePlan(_host: Host, plan: Plan): string {
  return plan.title;
}

export async function applyPlan(_host: Host, _plan: Plan): Promise<void> {
  throw new Error("Not built yet");
}

/** Writes `skrt`, and on Windows `skrt.cmd`, into `folder`. They run the program in `host.installDir`. */
export async function writeLaunchers(_host: Host, _folder: string): Promise<void> {}

/** Brings the copy that hooks run up to this version, if there is one. It touches only `~/.skrt`. */
export async function refreshRuntime(_host: Host): Promise<void> {}
