import { existsSync, statSync } from "node:fs";
import { newContext } from "../agents/context";
import { UserError } from "../base/errors";
import { expandPath, type Host, isInside, shortPath } from "../base/host";
import { realPathOf } from "../base/read-file";
import { isBundled } from "../embedding/local";
import { readParked } from "../setup/parked";
import { shelfPath } from "../setup/state";
import { DEFAULT_SKILL_DIRS, readConfig } from "../store/config";
import { editConfig } from "../store/config-write";
import { openCatalog } from "./catalog";
import { SkillLookup } from "./find-skill";
import { groupNames } from "./skill";

/** A pin is a skill's exact name or folder name. A word that is no skill's name or path gives undefined. */
export async function pinNames(host: Host, typed: readonly string[]): Promise<(string | undefined)[]> {
  const skills = new SkillLookup(host, (await openCatalog(host, readConfig(host))).skills());
  return typed.map((word) => {
    const names = groupNames(skills.called(word));
    return names.includes(word) ? word : names[0];
  });
}

/** Resolves to the names that were not pinned before. */
export async function addPins(host: Host, names: readonly string[]): Promise<string[]> {
  if (names.some((name) => name.trim() === "")) throw new UserError("A pin needs a skill's name.");
  return editConfig(host, (draft) => {
    const added = [...new Set(names)].filter((name) => !draft.list("pinned").includes(name));
    for (const name of added) draft.add("pinned", name);
    return added;
  });
}

/** Resolves to the names that were pinned before. */
export function removePins(host: Host, names: readonly string[]): Promise<string[]> {
  return editConfig(host, (draft) => names.filter((name) => draft.remove("pinned", (pin) => pin === name)));
}

export async function addDir(host: Host, typed: string): Promise<{ path: string; added: boolean; exists: boolean }> {
  const path = folderPath(host, typed);
  const exists = existsSync(path);
  if (exists && !statSync(path).isDirectory()) {
    throw new UserError(`${path} is a file. Give the folder that holds the skills.`);
  }
  const added = await editConfig(host, (draft) => {
    const restored = draft.remove("removed_skill_dirs", leadsTo(host, path));
    // A relative entry follows the working folder, so it does not stand for this one from anywhere else.
    const fromElsewhere = leadsTo({ ...host, cwd: "/" }, path);
    const listed = [...draft.list("skill_dirs"), ...DEFAULT_SKILL_DIRS].some(fromElsewhere);
    if (!listed) draft.add("skill_dirs", storedPath(host, typed));
    return restored || !listed;
  });
  return { path, added, exists };
}

/** A folder that would be scanned anyway, by default or for an agent, is recorded as removed. */
export async function removeDir(host: Host, typed: string): Promise<{ path: string; removed: boolean }> {
  const path = folderPath(host, typed);
  await assertNoneStranded(host, path);
  const isIt = leadsTo(host, path);
  const unlisted = await editConfig(host, (draft) => draft.remove("skill_dirs", isIt));
  const searched = (await openCatalog(host, readConfig(host))).folders().map((folder) => folder.path);
  // Parked skills would be stranded without the shelf.
  const scanned = [...DEFAULT_SKILL_DIRS, ...searched.filter((folder) => folder !== shelfPath(host))].filter(isIt);
  const recorded = await editConfig(host, (draft) => {
    const before = draft.list("removed_skill_dirs").length;
    // Links may lead to one folder by several paths, and each must go.
    for (const folder of scanned) {
      if (!draft.config().removedDirs.includes(expandPath(host, folder))) draft.add("removed_skill_dirs", folder);
    }
    return draft.list("removed_skill_dirs").length > before;
  });
  return { path, removed: unlisted || recorded };
}

/** Sets the embedder to `multilingual`, `minilm`, `off`, or a model folder. */
export async function setEmbedder(host: Host, choice: string): Promise<void> {
  const bundled = choice === "off" || isBundled(choice);
  const value = bundled ? choice : storedPath(host, choice);
  if (!bundled && !existsSync(expandPath(host, value))) {
    throw new UserError(`${choice} is not multilingual, minilm, off or a model folder.`);
  }
  await editConfig(host, (draft) => draft.set("embedder", value));
}

/**
 * Returns a path that means the same from any working folder. A typed `~` stays, for configs shared between machines.
 */
export function storedPath(host: Host, typed: string): string {
  const path = folderPath(host, typed);
  return /^~[\\/]/.test(typed) ? shortPath(host, path).replace(/^~\\/, "~/") : path;
}

/** No agent lists a parked skill in full, so it must stay where routing finds it. */
async function assertNoneStranded(host: Host, folder: string): Promise<void> {
  const parked = new Set(readParked(newContext(host)).paths().map(realPathOf));
  if (parked.size === 0) return;
  const catalog = await openCatalog(host, readConfig(host));
  const roots = catalog.folders().map(({ path }) => path);
  const kept = roots.filter((root) => !leadsTo(host, folder)(root));
  const isUnder = (folders: string[], path: string) => folders.some((root) => isInside(root, path));
  const stranded = catalog
    .skills()
    .filter(({ realPath }) => parked.has(realPath))
    .filter(({ places }) => places.every(({ path }) => isUnder(roots, path) && !isUnder(kept, path)));
  if (stranded.length === 0) return;
  const names = stranded.map(({ name }) => name).join(", ");
  throw new UserError(`${folder} holds parked skills, which could no longer be routed. Unpark them first: ${names}.`);
}

function folderPath(host: Host, typed: string): string {
  if (typed.trim() === "") throw new UserError("The path is empty.");
  return expandPath(host, typed);
}

function leadsTo(host: Host, path: string): (entry: unknown) => boolean {
  return (entry) => typeof entry === "string" && realPathOf(expandPath(host, entry)) === realPathOf(path);
}
