import { mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath, type Host } from "../base/host";

/** Replaces a cache file in one step. A cache is optional, so a failure is only reported, as `false`. */
export function writeCache(path: string, content: string | Uint8Array, modified?: Date): boolean {
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, content, { flush: true });
      if (modified) utimesSync(draft, modified, modified);
      // Windows cannot rename over a file that another process has open, but it can delete one.
      if (process.platform === "win32") rmSync(path, { force: true });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
    return true;
  } catch {
    return false;
  }
}

/** The files of a cache folder, last written first. */
export function newestCaches(folder: string): string[] {
  try {
    return readdirSync(folder)
      .map((name) => join(folder, name))
      .map((path) => ({ path, written: statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0 }))
      .sort((a, b) => b.written - a.written)
      .map(({ path }) => path);
  } catch {
    return [];
  }
}

/** Keeps a cache folder from growing for ever. */
export function pruneCaches(folder: string, keep: number): void {
  try {
    for (const path of newestCaches(folder).slice(keep)) rmSync(path, { force: true });
  } catch {
    // The next write tries again.
  }
}

const PARTS = ["catalogs", "documents", "keywords", "vectors", "results"] as const;

export function indexPath(host: Host, part: (typeof PARTS)[number], ...name: string[]): string {
  return cachePath(host, part, ...name);
}

export function dropIndex(host: Host): void {
  for (const part of PARTS) {
    try {
      rmSync(indexPath(host, part), { recursive: true, force: true });
    } catch {
      // A cache that cannot be removed cannot be written either, and indexing reports that.
    }
  }
}
