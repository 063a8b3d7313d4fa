import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { showSkill } from "../../library/skills";
import { parseFlags } from "../command";
import { print, printJson } from "../terminal";

export const usage = `Usage: skrt show NAME [--json]

Prints a skill's path and text, for an agent that may not read the file. NAME is a name, folder name or path.`;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags, words } = parseFlags(args, { json: { type: "boolean" } });
  if (words.length === 0) throw new UserError("Give the name of a skill: skrt show NAME");
  const { skill, text } = await showSkill(host, words.join(" "));
  if (flags.json) printJson({ name: skill.name, path: skill.path, text });
  else print(`${skill.path}\n\n${text.trim()}`);
}
