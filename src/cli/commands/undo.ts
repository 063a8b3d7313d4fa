import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { PLAN_FLAGS, PLAN_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt undo

Takes back the last plan, in the files as they are now. Run it again to take back the one before.

${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  return runPlan(host, { action: "undo" }, parseFlags(args, PLAN_FLAGS, 0).flags);
}
