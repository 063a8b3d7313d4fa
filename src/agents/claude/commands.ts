import { join } from "node:path";
import type { Reader } from "../../cache/reader";
import { MAX_DEPTH, SKILL_FILE } from "../../skills/walk";

export interface CommandFile {
  name: string;
  path: string;
  realPath: string;
}

/** The Markdown files below a commands folder: `ns/x.md` is `ns:x`, and `x/SKILL.md` is `x`. */
export function findCommands(reader: Reader, root: string): CommandFile[] {
  const entered = new Set<string>();
  const file = (path: string, names: string[]) => ({ name: names.join(":"), path, realPath: reader.realPath(path) });

  function visit(folder: string, names: string[]): CommandFile[] {
    const items = reader.list(folder);
    if (items.length === 0 || names.length > MAX_DEPTH || entered.has(reader.realPath(folder))) return [];
    entered.add(reader.realPath(folder));
    const isSkill = names.length > 0 && items.some((item) => item.name === SKILL_FILE);
    return items.flatMap((item) => {
      const path = join(folder, item.name);
      const target = item.isSymbolicLink() ? reader.stat(path) : item;
      if (target?.isDirectory()) return visit(path, [...names, item.name]);
      if (!target?.isFile() || !item.name.endsWith(".md")) return [];
      if (isSkill) return item.name === SKILL_FILE ? [file(path, names)] : [];
      return [file(path, [...names, item.name.slice(0, -".md".length)])];
    });
  }

  return visit(root, []);
}
