import type { Host } from "../../base/host";
import {
  changesNothing,
  describePlan,
  makePlan,
  type Plan,
  type PlanRequest,
  summarisePlan,
} from "../../library/parking";
import { shortLine } from "../plain-text";
import { startedIn } from "./workspace";

/** `project` is the workspace's folder whose skills are meant, if not the first. */
export type Proposal = PlanRequest & { project?: string };

export interface Preview {
  proposal: Proposal;
  plan: Plan;
  /** The plan as `skrt` prints it, but with no advice on what to type. */
  text: string;
  /** The text for a dialog, under the plan's title. */
  summary: string;
  /** Whether the summary says all that the text does. */
  isWhole: boolean;
}

/** A native dialog does not scroll, so much more than this would push its buttons off the screen. */
const DIALOG_CHARACTERS = 900;
const LINE_CHARACTERS = 400;

export async function previewPlan(host: Host, proposal: Proposal): Promise<Preview> {
  const { project, ...request } = proposal;
  const plan = await makePlan(project ? startedIn(host, project) : host, request);
  const text = describePlan(host, plan, { hints: false });
  const whole = text.replace(plan.title, "").trim();
  const isWhole = whole.length <= DIALOG_CHARACTERS;
  const lines = summarisePlan(host, plan).split("\n");
  const summary =
    isWhole && !changesNothing(plan) ? whole : lines.map((line) => shortLine(line, LINE_CHARACTERS)).join("\n");
  return { proposal, plan, text, summary, isWhole };
}
