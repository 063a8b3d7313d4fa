import { readFileSync } from "node:fs";
import { bareName } from "../agents/common/rows";
import type { Entry } from "../agents/listing";
import { isLoaded } from "../agents/visibility";
import { groupBy } from "../base/collections";
import { expandPath, type Host } from "../base/host";
import { realPathOf } from "../base/read-file";
import { statOf } from "../cache/trail";

/** Makes a function that finds which of the entries a recorded name or path stands for. */
export function entryMatcher(host: Host, entries: readonly Entry[]) {
  // Where several fit, the one that the agent would load comes first.
  const ranked = entries.toSorted((a, b) => Number(isLoaded(b)) - Number(isLoaded(a)));
  const byPath = firstBy(ranked, [(entry) => entry.path, (entry) => entry.realPath]);
  const byRealPath = firstBy(ranked, [(entry) => entry.realPath]);
  const byName = firstBy(ranked, [
    (entry) => entry.name,
    (entry) => entry.alias,
    bareName,
    (entry) => folderOf(entry.path),
  ]);
  const byFolder = groupBy(ranked, ({ path }) => [folderOf(path) ?? []].flat());

  return ({ name, path }: { name?: string; path?: string }): Entry | undefined => {
    if (!path) return byName.get(name ?? "");
    const file = expandPath(host, path);
    const inPlace = byPath.get(file);
    // Of several links to one file, the agent lists only the first.
    if (inPlace) return byRealPath.get(inPlace.realPath);
    const namesakes = byFolder.get(folderOf(file) ?? "") ?? [];
    const otherVersion = namesakes.find((entry) => entry.plugin && differInOneFolder(entry.path, file));
    if (otherVersion) return otherVersion;
    // A file that is still there is another skill of that name, unless it is a link or a copy.
    if (statOf(file)) return byRealPath.get(realPathOf(file)) ?? namesakes.find((entry) => sameBytes(entry.path, file));
    return byName.get(name ?? "") ?? (/[\\/](skills?|shelf)[\\/]/.test(file) ? namesakes[0] : undefined);
  };
}

function firstBy(entries: Entry[], keys: ((entry: Entry) => string | undefined)[]): Map<string, Entry> {
  const found = new Map<string, Entry>();
  for (const keyOf of keys) {
    for (const entry of entries) {
      const key = keyOf(entry);
      if (key && !found.has(key)) found.set(key, entry);
    }
  }
  return found;
}

function folderOf(path: string): string | undefined {
  return path.endsWith("SKILL.md") ? path.split(/[\\/]/).at(-2) : undefined;
}

/** A plugin's path holds its version, one folder above its own files. */
function differInOneFolder(first: string, second: string): boolean {
  const [ours = [], theirs = []] = [first, second].map((path) => path.split(/[\\/]/));
  const different = ours.filter((folder, index) => folder !== theirs[index]);
  return ours.length === theirs.length && different.length === 1 && /\d|^unknown$/.test(different[0] ?? "");
}

function sameBytes(first: string, second: string): boolean {
  try {
    const sameSize = statOf(second)?.isFile() && statOf(first)?.size === statOf(second)?.size;
    return sameSize === true && readFileSync(first).equals(readFileSync(second));
  } catch {
    return false;
  }
}
