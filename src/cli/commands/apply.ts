import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt apply

Makes the agents' files match ~/.skrt/setup.json and this project's .skrt.json, and connects the agents that they name.
Run it on a new machine, after editing either file, and to repair what skrt status reports.

${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags } = parseFlags(args, { ...PLAN_FLAGS, ...AGENT_FLAG }, 0);
  return runPlan(host, { action: "apply", agents: flags.agent }, flags);
}
