import type { Host } from "../../base/host";
import { changesNothing, describePlan, makePlan, type Plan, type PlanRequest } from "../../library/parking";
import { summarise } from "./plan-summary";
import { startedIn } from "./workspace";

/** `project` is the workspace's folder whose skills are meant, if not the first. */
export type Proposal = PlanRequest & { project?: string };

export interface Preview {
  plan: Plan;
  /** As `skrt` prints it. */
  text: string;
  /** For a dialog, under the plan's title. */
  summary: string;
  /** Whether the summary says all that the text does. */
  isWhole: boolean;
}

/** A native dialog does not scroll, so much more than this would push its buttons off the screen. */
const DIALOG_CHARACTERS = 900;

export async function previewPlan(host: Host, { project, ...request }: Proposal): Promise<Preview> {
  const plan = await makePlan(project ? startedIn(host, project) : host, request);
  const text = describePlan(host, plan);
  const whole = text.replace(plan.title, "").trim();
  const isWhole = whole.length <= DIALOG_CHARACTERS;
  const summary = isWhole && !changesNothing(plan) ? whole : summarise(host, plan);
  return { plan, text, summary, isWhole };
}
