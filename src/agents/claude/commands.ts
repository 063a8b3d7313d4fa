import { join, sep } from "node:path";
import { byCodeUnits } from "../../base/collections";
import type { Reader } from "../../cache/reader";
import { SKILL_FILE, walkFolders } from "../../skills/walk";

export interface CommandFile {
  name: string;
  path: string;
  realPath: string;
}

/** Finds the Markdown files below a commands folder. `ns/x.md` is called `ns:x`, and `x/SKILL.md` is called `x`. */
export function findCommands(reader: Reader, root: string): CommandFile[] {
  const commands: CommandFile[] = [];
  const add = (path: string, names: string[]) => {
    if (reader.stat(path)?.isFile()) commands.push({ name: names.join(":"), path, realPath: reader.realPath(path) });
  };
  const seen = new Set<string>();
  walkFolders(reader, root, ({ path, realPath, names, items }) => {
    if (seen.has(realPath)) return false;
    seen.add(realPath);
    if (names.length > 0 && items.some(({ name }) => name === SKILL_FILE)) add(join(path, SKILL_FILE), names);
    else
      for (const { name } of items)
        if (name.endsWith(".md")) add(join(path, name), [...names, name.slice(0, -".md".length)]);
    return true;
  });
  // Claude Code enters a folder when it meets it, before the files that come after it.
  const key = ({ path }: CommandFile) => path.replaceAll(sep, "\0");
  return commands.sort((a, b) => byCodeUnits(key(a), key(b)));
}
