import { basename, join } from "node:path";
import { UserError } from "../base/errors";
import { isInside } from "../base/host";
import type { Reader } from "../cache/reader";
import { MAX_DEPTH, MAX_FOLDERS, SKILL_FILE } from "../skills/walk";

/** Something that is a skill, or that its author may take for one. */
export interface FoundFile {
  path: string;
  /** `misnamed`: a `SKILL.md` in another case. `loose`: another Markdown file outside any skill. */
  kind: "skill" | "misnamed" | "loose" | "broken-link";
  /** Whether a folder above its own holds a skill too. */
  nested: boolean;
}

const NEVER_SEARCHED = [".git", "node_modules"];

/** Searches more widely than any agent does, in order to find what they miss. */
export function findFiles(reader: Reader, top: string): FoundFile[] {
  const found: FoundFile[] = [];
  const entered = new Set<string>();

  function visit(folder: string, level: number, inSkill: boolean): void {
    const items = reader.list(folder);
    const own =
      items.find(({ name }) => name === SKILL_FILE) ?? items.find(({ name }) => name.toLowerCase() === "skill.md");
    if (own && !(inSkill && own.name !== SKILL_FILE)) found.push(describeFile(reader, join(folder, own.name), inSkill));
    if (level >= MAX_DEPTH || entered.has(reader.realPath(folder))) return;
    if (entered.add(reader.realPath(folder)).size > MAX_FOLDERS)
      throw new UserError(`${top} holds over ${MAX_FOLDERS} folders. Name the skills folders themselves.`);
    const below = inSkill || (own !== undefined && level > 0);
    for (const item of items) {
      const path = join(folder, item.name);
      if (item === own || NEVER_SEARCHED.includes(item.name)) continue;
      const target = item.isSymbolicLink() ? reader.stat(path) : item;
      const leadsUp = item.isSymbolicLink() && isInside(reader.realPath(path), reader.realPath(folder));
      if (!target) found.push({ path, kind: "broken-link", nested: inSkill || own !== undefined });
      else if (target.isDirectory() && !leadsUp) visit(path, level + 1, below);
      else if (!inSkill && !own && /\.md$/i.test(item.name)) found.push({ path, kind: "loose", nested: false });
    }
  }

  visit(top, 0, false);
  return found;
}

export function describeFile(reader: Reader, path: string, nested = false): FoundFile {
  if (!reader.exists(path)) return { path, kind: "broken-link", nested: false };
  return { path, kind: basename(path) === SKILL_FILE ? "skill" : "misnamed", nested };
}
