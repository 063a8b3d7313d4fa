import { groupBy } from "../../base/collections";
import { type Host, shortPath } from "../../base/host";
import { count, oneLine } from "../../base/text";
import { listSkills, type Skill } from "../../library/skills";
import { parseFlags } from "../command";
import { padded, shortened } from "../fit-text";
import { print, printJson, terminalColumns, warn } from "../terminal";

export const usage = `Usage: skrt list [--agent ID]... [--json]

Lists every skill that can be seen from this folder, by source, and any that could not be read.

  --agent ID   Only the skills that this agent loads
  --json       With each skill's places and agents`;

const NAME_COLUMNS = 32;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(args, { json: { type: "boolean" }, agent: { type: "string", multiple: true } }, 0);
  const { skills, problems, warnings } = await listSkills(host, flags.agent);
  for (const warning of warnings) warn(`skrt: ${warning}`);
  if (flags.json) return printJson({ skills: skills.map(listed), problems });

  const room = Math.max((terminalColumns() ?? 120) - NAME_COLUMNS - 4, 20);
  const lines = [...groupBy(skills, ({ source }) => [source])].flatMap(([source, own]) => [
    oneLine(source),
    ...own.map(
      ({ name, description }) => `  ${padded(oneLine(name), NAME_COLUMNS)} ${shortened(oneLine(description), room)}`,
    ),
  ]);
  const troubles = problems.map(({ path, message }) => oneLine(`${shortPath(host, path)}: ${message}`));
  const total =
    skills.length === 0 ? "No skills found. Run skrt dir list to see where we looked." : count(skills.length, "skill");
  print([...lines, total, ...troubles].join("\n"));
}

function listed({ name, description, path, places, agents, source, disabledIn }: Skill) {
  return {
    name,
    description,
    path,
    places: places.map((place) => place.path),
    agents,
    source,
    disabled_in: disabledIn,
  };
}
