import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt disconnect

Removes the prompt hook and the router skill, and unparks the agent's skills in the same plan.

${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags } = parseFlags(args, { ...PLAN_FLAGS, ...AGENT_FLAG }, 0);
  return runPlan(host, { action: "disconnect", agents: flags.agent }, flags);
}
