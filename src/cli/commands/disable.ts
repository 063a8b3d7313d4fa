import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, PROJECT_FLAG, PROJECT_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt disable NAME...

Keeps skills from the model altogether: they are neither listed nor offered. skrt unpark NAME takes it back.

${PROJECT_USAGE}
${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words: names } = parseFlags(args, { ...PLAN_FLAGS, ...AGENT_FLAG, ...PROJECT_FLAG });
  return runPlan(host, { action: "disable", agents: flags.agent, names, inProject: flags.project }, flags);
}
