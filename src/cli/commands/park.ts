import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { DEFAULT_UNUSED_DAYS } from "../../library/parking";
import { parseFlags } from "../command";
import { AGENT_FLAG, AGENT_USAGE, PLAN_FLAGS, PLAN_USAGE, PROJECT_FLAG, PROJECT_USAGE, runPlan } from "../run-plan";

export const usage = `Usage: skrt park NAME... | --fit [TOKENS] | --unused [--days N] | --plugin ID | --follow AGENT | --adopt

Takes skills out of agents' listings, through each agent's own switch. They are still routed, and the hook brings one
back when a prompt needs it. The agent is connected in the same plan. A NAME with * in it stays in the set-up as a
glob, and covers skills that you install later.

  --fit [TOKENS] Get each listing down to that size, or else to the least that still describes every skill in use
  --unused       The user's skills that the agent has not used; never pinned or new ones, nor a plugin
  --days N       The period for --fit and --unused (default ${DEFAULT_UNUSED_DAYS})
  --plugin ID    Switch a whole plugin off, and route to its skills by path; may repeat
  --follow AGENT Park and disable whatever is parked or disabled in that agent, now and later
  --adopt        Park the skills that were found switched off after ~/.skrt was lost
  --hide         In Claude Code, leave not even the name listed. The skill is then read as a file
  --move         Move the named skills to ~/.skrt/shelf, for agents that have no switch
${PROJECT_USAGE}
${AGENT_USAGE}
${PLAN_USAGE}`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words } = parseFlags(
    args.flatMap((arg) => (arg.startsWith("--fit=") ? arg.split("=") : arg)),
    {
      ...PLAN_FLAGS,
      ...AGENT_FLAG,
      ...PROJECT_FLAG,
      fit: { type: "boolean" },
      unused: { type: "boolean" },
      days: { type: "string" },
      plugin: { type: "string", multiple: true },
      follow: { type: "string" },
      adopt: { type: "boolean" },
      hide: { type: "boolean" },
      move: { type: "boolean" },
    },
  );
  if (flags.days !== undefined && !flags.unused && !flags.fit)
    throw new UserError("--days goes with --fit or --unused.");
  if (flags.days !== undefined && !/^0*[1-9]\d{0,4}$/.test(flags.days))
    throw new UserError(`--days takes a whole number of days from 1, not "${flags.days}".`);
  const days = Number(flags.days ?? DEFAULT_UNUSED_DAYS);
  const unusedDays = flags.unused ? days : undefined;
  const fit = flags.fit ? { tokens: sizeIn(words), days } : undefined;
  const names = fit ? [] : words;
  const { agent: agents, plugin: plugins, follow, adopt, hide, move } = flags;
  return runPlan(
    host,
    { action: "park", agents, names, plugins, unusedDays, fit, follow, adopt, hide, move, inProject: flags.project },
    flags,
  );
}

function sizeIn(words: readonly string[]): number | undefined {
  if (words.length === 0) return undefined;
  const digits = words.join(" ").replace(/,(?=\d{3}\b)/g, "");
  if (!/^[1-9]\d{0,6}$/.test(digits))
    throw new UserError(`--fit takes a size in tokens, such as 4000, and no names: not "${words.join(" ")}".`);
  return Number(digits);
}
