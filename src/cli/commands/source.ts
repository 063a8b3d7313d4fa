import type { Host } from "../../base/host";
import { count } from "../../base/text";
import { sourceLines } from "../../library/display";
import { countSkillsIn } from "../../library/folders";
import { readSettings } from "../../library/settings";
import { addSource, listSources, removeSource } from "../../library/sources";
import { missing, parseFlags, runAction } from "../command";
import { print, warn } from "../terminal";

export const usage = `Usage: skrt source add NAME PATH [--install COMMAND]... [--reindex]
       skrt source remove NAME    (or rm)
       skrt source list           (or ls)

A source is a git checkout on this machine, which \`skrt update\` pulls.

  --install COMMAND  Run this in the checkout, through the shell, after new commits arrive
  --reindex          Rebuild the index after an update that brought something`;

export function run(args: string[], host: Host) {
  return runAction({ add, remove, list }, args, host);
}

async function add(args: string[], host: Host): Promise<void> {
  const options = { install: { type: "string", multiple: true }, reindex: { type: "boolean" } } as const;
  const { flags, words } = parseFlags(args, options, 2);
  const [name = missing("The source's name"), path = missing("The checkout's path")] = words;
  const { added, problem } = await addSource(host, { name, path, ...flags });
  print(
    added ? `Added the source ${name}` : `The source ${name} is already registered. To change it, remove it first.`,
  );
  if (problem) warn(`Warning: ${problem} \`skrt update\` fails for this source until you clone it there.`);
  // An install command usually puts the skills where an agent looks.
  else if (added && !flags.install) {
    const { unsearched } = await countSkillsIn(host, path);
    if (unsearched > 0)
      print(
        `It has ${count(unsearched, "skill")} that skrt does not search. To search them, add its folder with \`skrt dir add\`.`,
      );
  }
}

async function remove(args: string[], host: Host): Promise<void> {
  const name = parseFlags(args, {}, 1).words[0] ?? missing("The source's name");
  const removed = await removeSource(host, name);
  print(removed ? `Removed the source ${name}. Its files stay.` : `The source ${name} was not found`);
}

async function list(args: string[], host: Host): Promise<void> {
  parseFlags(args, {}, 0);
  readSettings(host).warnings.forEach(warn);
  print(sourceLines(listSources(host)).join("\n") || "No sources. Add one with `skrt source add NAME PATH`.");
}
