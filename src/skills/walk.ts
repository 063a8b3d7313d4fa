import type { Dirent } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Problem } from "../base/errors";
import type { Reader } from "../cache/reader";

export const SKILL_FILE = "SKILL.md";

/** The deepest agent looks 7 levels down. */
export const MAX_DEPTH = 12;
/** This limits the folders below one root. Ten thousand skills with their scripts and references stay well under it. */
export const MAX_FOLDERS = 100_000;

export const BROKEN_LINK = "Broken link: its target is missing";
const UNREACHABLE = "Cannot be opened: check its permissions, and that its name is UTF-8";

/** How one program searches below a skills folder. */
export interface WalkRules {
  /** Folder levels below the root: 1 finds only `root/x/SKILL.md`. */
  depth: number;
  /** Whether a skill inside another skill's folder counts. */
  nested: boolean;
  /** Whether `root/SKILL.md` counts. */
  rootIsSkill?: boolean;
  skipFolder?(name: string): boolean;
}

export interface FoundSkill {
  /** The path of the `SKILL.md` from the root, with links unresolved. */
  path: string;
  realPath: string;
  /** Whether the `SKILL.md` itself is a link. */
  linkedFile: boolean;
}

/** One folder on a walk. */
export interface WalkedFolder {
  /** The path from the root, with links unresolved. */
  path: string;
  realPath: string;
  /** The names of the folders that lead to it from the root, its own last. */
  names: string[];
  items: Dirent[];
  /** Whether a folder between the root and this one holds a `SKILL.md`. */
  inSkill: boolean;
}

/**
 * Calls `visit` for `root` and each folder below it, depth first in byte order. Links are followed, and loops are not.
 * `visit` returns whether to go on below that folder.
 */
export function walkFolders(
  reader: Reader,
  root: string,
  visit: (folder: WalkedFolder) => boolean,
  skipFolder?: WalkRules["skipFolder"],
): Problem[] {
  const problems: Problem[] = [];
  const entered = new Set<string>();
  let folders = 0;

  function enter(folder: string, realFolder: string, names: string[], inSkill: boolean, placeOnly = false): void {
    if (++folders > MAX_FOLDERS) return;
    const items = reader.list(folder);
    const goesOn = visit({ path: folder, realPath: realFolder, names, items, inSkill });
    const below = inSkill || (names.length > 0 && items.some(({ name }) => name === SKILL_FILE));
    if (names.length === MAX_DEPTH && !below && items.some((item) => item.isDirectory()))
      problems.push({ path: folder, message: `Is ${MAX_DEPTH} folders deep; those below it are not searched` });
    // A second link to a folder is another place for its skill, but what lies below is searched only once.
    if (!goesOn || names.length >= MAX_DEPTH || entered.has(realFolder) || placeOnly) return;
    entered.add(realFolder);
    for (const item of items) {
      if (item.name === SKILL_FILE || item.isFile() || skipFolder?.(item.name)) continue;
      const path = folder + sep + item.name;
      // A folder is about to be listed, which takes its stats in any case.
      const isThere = item.isDirectory() ? reader.stat(path) : reader.exists(path);
      if (!isThere) problems.push({ path, message: item.isSymbolicLink() ? BROKEN_LINK : UNREACHABLE });
      else if (item.isDirectory()) enter(path, realFolder + sep + item.name, [...names, item.name], below);
      else if (reader.stat(path)?.isDirectory()) {
        const target = reader.realPath(path);
        // A chain of links could reach a folder first, and too deep to search it, so its own path is left to do that.
        const hasOwnPath = entered.has(dirname(target)) && !skipFolder?.(basename(target));
        const leadsUp = (realFolder + sep).startsWith(join(target, sep));
        if (!leadsUp) enter(path, target, [...names, item.name], below, hasOwnPath);
      }
    }
  }

  enter(root, reader.realPath(root), [], false);
  if (folders > MAX_FOLDERS)
    problems.push({ path: root, message: `Holds over ${MAX_FOLDERS} folders; the rest are not searched` });
  return problems;
}

/** Finds every skill below `root` that a program with these rules finds. */
export function walkSkills(
  reader: Reader,
  root: string,
  rules: WalkRules,
): { found: FoundSkill[]; problems: Problem[] } {
  const found: FoundSkill[] = [];
  const visit = ({ path: folder, realPath, names, items }: WalkedFolder) => {
    const file = names.length > 0 || rules.rootIsSkill ? items.find(({ name }) => name === SKILL_FILE) : undefined;
    if (file) {
      const path = folder + sep + SKILL_FILE;
      const linkedFile = file.isSymbolicLink();
      found.push({ path, realPath: linkedFile ? reader.realPath(path) : realPath + sep + SKILL_FILE, linkedFile });
    }
    return names.length < rules.depth && (!file || rules.nested);
  };
  return { found, problems: walkFolders(reader, root, visit, rules.skipFolder) };
}

/** Returns `folder` and each parent, nearest first, ending at the repository's root if there is one. */
export function foldersUpward(
  reader: Reader,
  folder: string,
  markers = [".git"],
): { folders: string[]; inRepository: boolean } {
  const folders: string[] = [];
  for (let current = folder; ; current = dirname(current)) {
    folders.push(current);
    if (markers.some((marker) => reader.exists(join(current, marker)))) return { folders, inRepository: true };
    if (dirname(current) === current) return { folders, inRepository: false };
  }
}
