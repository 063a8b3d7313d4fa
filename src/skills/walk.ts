import { basename, dirname, join, sep } from "node:path";
import type { Problem } from "../base/errors";
import type { Reader } from "../cache/reader";

export const SKILL_FILE = "SKILL.md";

/** The deepest agent looks 7 levels down. */
export const MAX_DEPTH = 12;
/** Folders below one root. Ten thousand skills with their scripts and references stay well under it. */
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
  /** The `SKILL.md`, spelled from the root and through any links. */
  path: string;
  realPath: string;
  /** Whether the `SKILL.md` itself is a link. */
  linkedFile: boolean;
}

/** Every skill below `root`, depth first in byte order. Links are followed; loops are not. */
export function walkSkills(
  reader: Reader,
  root: string,
  rules: WalkRules,
): { found: FoundSkill[]; problems: Problem[] } {
  const found: FoundSkill[] = [];
  const problems: Problem[] = [];
  const entered = new Set<string>();
  let folders = 0;

  function visit(folder: string, realFolder: string, level: number, inSkill: boolean, placeOnly = false): void {
    if (++folders > MAX_FOLDERS) return;
    const entries = reader.list(folder);
    const file = level > 0 || rules.rootIsSkill ? entries.find((entry) => entry.name === SKILL_FILE) : undefined;
    if (file) {
      const path = folder + sep + SKILL_FILE;
      const linkedFile = file.isSymbolicLink();
      found.push({ path, realPath: linkedFile ? reader.realPath(path) : realFolder + sep + SKILL_FILE, linkedFile });
    }
    if (level === MAX_DEPTH && !file && !inSkill && entries.some((entry) => entry.isDirectory()))
      problems.push({ path: folder, message: `Is ${MAX_DEPTH} folders deep; those below it are not searched` });
    // A second link to a folder is another place for its skill, but what lies below is searched only once.
    if (level >= rules.depth || (file && !rules.nested) || entered.has(realFolder) || placeOnly) return;
    entered.add(realFolder);
    for (const entry of entries) {
      if (entry.name === SKILL_FILE || entry.isFile() || rules.skipFolder?.(entry.name)) continue;
      const path = folder + sep + entry.name;
      const below = inSkill || file !== undefined;
      if (!reader.exists(path)) problems.push({ path, message: entry.isSymbolicLink() ? BROKEN_LINK : UNREACHABLE });
      else if (entry.isDirectory()) visit(path, realFolder + sep + entry.name, level + 1, below);
      else if (reader.stat(path)?.isDirectory()) {
        const target = reader.realPath(path);
        // A chain of links could reach a folder first, and too deep to search it, so its own path is left to do that.
        const hasOwnPath = entered.has(dirname(target)) && !rules.skipFolder?.(basename(target));
        if (!(realFolder + sep).startsWith(join(target, sep))) visit(path, target, level + 1, below, hasOwnPath);
      }
    }
  }

  visit(root, reader.realPath(root), 0, false);
  if (folders > MAX_FOLDERS)
    problems.push({ path: root, message: `Holds over ${MAX_FOLDERS} folders; the rest are not searched` });
  return { found, problems };
}

/** `folder` and each parent, nearest first, ending at the repository's root if there is one. */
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
