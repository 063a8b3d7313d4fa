import type { Host } from "../../base/host";
import { FILTERS, SORT_KEYS } from "../../library/display";
import { doctorReport } from "../../library/doctor";
import { oneOf, parseFlags } from "../command";
import { reportJson } from "../doctor/json";
import { withSmallHeap } from "../heap";
import { onTerminal, printJson, printRaw, terminalColumns } from "../terminal";

const ROWS_ON_A_TERMINAL = 15;

export const usage = `Usage: skrt doctor [--agent ID]... [--model NAME] [--sort KEY] [--only KIND] [--all] [--json]

Shows what each agent is sent about your skills, what that costs, and which skills are ever used.

  --agent ID    Only this agent. May repeat. By default, every agent found
  --model NAME  The model whose context window sets the budget
  --sort KEY    ${SORT_KEYS.join(", ")}. By default, tokens
  --only KIND   Only these skills: ${[...FILTERS.keys()].slice(1).join(", ")}
  --all         Every row. A terminal otherwise gets the first ${ROWS_ON_A_TERMINAL} for each agent
  --json        The whole report, with the text of each listing`;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(
    args,
    {
      agent: { type: "string", multiple: true },
      model: { type: "string" },
      sort: { type: "string" },
      only: { type: "string" },
      all: { type: "boolean" },
      json: { type: "boolean" },
    },
    0,
  );
  const sort = oneOf("--sort", flags.sort, SORT_KEYS) ?? "tokens";
  const only = oneOf("--only", flags.only, [...FILTERS.keys()]) ?? "all";
  const report = await withSmallHeap(host, () => doctorReport(host, { agents: flags.agent, model: flags.model }));
  if (flags.json) return printJson(reportJson(report, { sort, only }));

  const { reportText } = await import("../doctor/text");
  const isTTY = onTerminal();
  const maxRows = isTTY && !flags.all && !flags.only ? ROWS_ON_A_TERMINAL : Number.POSITIVE_INFINITY;
  const width = Math.max(Number(host.env.COLUMNS) || terminalColumns() || 120, 30);
  const colour = isTTY && !host.env.NO_COLOR && host.env.TERM !== "dumb";
  printRaw(reportText(host, report, { sort, only, maxRows, width, colour }));
}
