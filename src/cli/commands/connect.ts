import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt connect

Installs the prompt hook and the router skill, which bring back skills that are parked or cut by the agent's budget.
Like skrt apply, it also repairs what skrt status reports, such as a missing hook.

${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags } = parseFlags(args, { ...PLAN_FLAGS, ...AGENT_FLAG }, 0);
  return runPlan(host, { action: "connect", agents: flags.agent }, flags);
}
