import type { Host } from "../../base/host";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, PROJECT_FLAG, PROJECT_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt unpark NAME... | --plugin ID | --all

Puts parked skills back in agents' listings. Naming a skill also takes back skrt disable.

  --all          Everything that is parked
  --plugin ID    A parked plugin; may repeat
${PROJECT_USAGE}
${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words: names } = parseFlags(args, {
    ...PLAN_FLAGS,
    ...AGENT_FLAG,
    ...PROJECT_FLAG,
    all: { type: "boolean" },
    plugin: { type: "string", multiple: true },
  });
  return runPlan(
    host,
    { action: "unpark", agents: flags.agent, names, plugins: flags.plugin, all: flags.all, inProject: flags.project },
    flags,
  );
}
