import type { Host } from "../../base/host";
import { folderLines } from "../../library/display";
import { countSkillsIn, listFolders } from "../../library/folders";
import { addDir, readSettings, removeDir } from "../../library/settings";
import { missing, parseFlags, runAction } from "../command";
import { print, warn } from "../terminal";

export const usage = `Usage: skrt dir add PATH
       skrt dir remove PATH    (or rm)
       skrt dir list           (or ls)

Agents' own folders are searched without being added. Any folder can be removed, and no file in it is touched.`;

export function run(args: string[], host: Host) {
  return runAction({ add, remove, list }, args, host);
}

async function add(args: string[], host: Host): Promise<void> {
  const { path, added, exists } = await addDir(host, pathIn(args));
  print(added ? `Added ${path}` : `${path} is already registered`);
  if (!exists) warn(`Warning: ${path} does not exist. It is searched once it does.`);
  else if ((await countSkillsIn(host, path)).total === 0) warn(`Warning: ${path} has no skills yet.`);
}

async function remove(args: string[], host: Host): Promise<void> {
  const { path, removed } = await removeDir(host, pathIn(args));
  print(removed ? `Removed ${path}` : `${path} was not found among the skill folders`);
}

async function list(args: string[], host: Host): Promise<void> {
  parseFlags(args, {}, 0);
  readSettings(host).warnings.forEach(warn);
  print(folderLines(await listFolders(host)).join("\n"));
}

function pathIn(args: string[]): string {
  return parseFlags(args, {}, 1).words[0] ?? missing("The folder's path");
}
