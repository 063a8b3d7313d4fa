import { dirname, sep } from "node:path";
import { isInside } from "../../base/host";
import type { Reader } from "../../cache/reader";
import { SKILL_FILE, type WalkRules } from "../../skills/walk";
import { demote } from "../common/inventory-builder";
import type { Entry } from "../listing";
import { UNREADABLE } from "../visibility";

const MAX_FOLDERS = 2000;
const MAX_ITEMS = 20_000;
const LIMIT = `Codex stops searching a skills folder after ${MAX_FOLDERS} folders or ${MAX_ITEMS} items`;

/** Codex searches breadth first and gives up silently. This marks the entries of one root that it never reaches. */
export function markUnreached(reader: Reader, root: string, rules: WalkRules, entries: Entry[]): Entry[] {
  const reached = new Set<string>();
  const queue = [{ folder: root, level: 0 }];
  let items = 0;
  for (const { folder, level } of queue)
    for (const item of reader.list(folder)) {
      if (++items > MAX_ITEMS) break;
      if (item.name === SKILL_FILE) reached.add(folder);
      if (item.isFile() || level >= rules.depth || queue.length >= MAX_FOLDERS || rules.skipFolder?.(item.name))
        continue;
      const path = folder + sep + item.name;
      // A link back up is a loop, which Codex does not enter.
      const isNew = () => !isInside(reader.realPath(path), reader.realPath(folder));
      if (item.isDirectory() || (reader.stat(path)?.isDirectory() && isNew()))
        queue.push({ folder: path, level: level + 1 });
    }
  const missed = entries.filter((entry) => !reached.has(dirname(entry.path)));
  for (const entry of missed) demote(entry, UNREADABLE, LIMIT);
  if (missed.length > 0)
    reader.problems.push({ path: root, message: `${LIMIT}, and misses ${missed.length} skills here` });
  return entries;
}
