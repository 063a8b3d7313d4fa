import type { Host } from "../../base/host";
import { describeStatus } from "../../library/display";
import { readStatus } from "../../library/status";
import { parseFlags } from "../command";
import { print, printJson, warn } from "../terminal";

export const usage = `Usage: skrt status [--json]

Shows where requests are ranked, each agent's hook, the skill folders and the settings. It changes nothing.`;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(args, { json: { type: "boolean" } }, 0);
  const status = await readStatus(host);
  status.config.warnings.forEach(warn);
  if (flags.json) printJson(status);
  else print(describeStatus(status));
}
