import { describePlan, makePlan, type Plan, type PlanRequest } from "../../library/parking";
import type { Host } from "../../store/host";

export interface Preview {
  plan: Plan;
  /** As `skrt` prints it. */
  text: string;
}

export async function previewPlan(host: Host, request: PlanRequest): Promise<Preview> {
  const plan = await makePlan(host, request);
  return { plan, text: describePlan(host, plan) };
}
