import type { Host } from "../../base/host";
import { pinLines } from "../../library/display";
import { addPins, pinNames, readSettings, removePins } from "../../library/settings";
import { missing, parseFlags, runAction } from "../command";
import { print, warn } from "../terminal";

export const usage = `Usage: skrt pin add NAME...
       skrt pin remove NAME...    (or rm)
       skrt pin list              (or ls)

A pinned skill gains on its rivals when it matches a request. A pin never beats a name match or makes a match.`;

export function run(args: string[], host: Host) {
  return runAction({ add, remove, list }, args, host);
}

async function add(args: string[], host: Host): Promise<void> {
  const typed = namesIn(args);
  const known = await pinNames(host, typed);
  const names = typed.map((word, at) => known[at] ?? word);
  const added = await addPins(host, names);
  for (const [at, name] of names.entries()) {
    print(added.includes(name) ? `Pinned ${name}` : `${name} is already pinned`);
    if (!known[at])
      warn(`Warning: no installed skill is called "${name}". The pin takes effect once one is installed.`);
  }
}

async function remove(args: string[], host: Host): Promise<void> {
  for (const word of namesIn(args)) {
    const name = readSettings(host).pinned.includes(word) ? word : ((await pinNames(host, [word]))[0] ?? word);
    const [removed] = await removePins(host, [name]);
    print(removed ? `Unpinned ${name}` : `${name} is not pinned`);
  }
}

async function list(args: string[], host: Host): Promise<void> {
  parseFlags(args, {}, 0);
  const { pinned, warnings } = readSettings(host);
  warnings.forEach(warn);
  print(pinned.length > 0 ? pinLines(pinned).join("\n") : "No pinned skills. Pin one with `skrt pin add NAME`.");
}

function namesIn(args: string[]): string[] {
  const { words } = parseFlags(args, {});
  return words.length > 0 ? words : missing("The skill's name");
}
