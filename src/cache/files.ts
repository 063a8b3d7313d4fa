import { closeSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath, type Host } from "../base/host";

/**
 * Replaces a cache file in one step, and returns whether that worked. A cache is optional, so this never throws. It does
 * not wait for the disk, because readers take a file that a power cut has torn for a damaged one.
 */
export function writeCache(path: string, content: string | readonly Uint8Array[]): boolean {
  const draft = temporaryName(path);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeParts(draft, typeof content === "string" ? [content] : content);
    try {
      renameSync(draft, path);
    } catch {
      removeCache(path);
      renameSync(draft, path);
    }
    return true;
  } catch {
    removeCache(draft);
    return false;
  }
}

function writeParts(path: string, parts: readonly (string | Uint8Array)[]): void {
  const descriptor = openSync(path, "w");
  try {
    for (const part of parts) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Frees the name, whatever stands there. Windows does not rename over a file that some process has open, and may keep
 * the name of a deleted one taken until it is closed. It does let such a file be renamed.
 */
export function removeCache(path: string): void {
  const aside = temporaryName(path);
  try {
    renameSync(path, aside);
    rmSync(aside, { recursive: true, force: true });
  } catch {
    // It is gone already, or the cache cannot be written at all.
  }
}

function temporaryName(path: string): string {
  return `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

/** Lists the files of a cache folder, last written first. */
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
  for (const path of newestCaches(folder).slice(keep)) removeCache(path);
}

const INDEX_PARTS = ["catalogs", "documents", "keywords", "keyword-patches", "vectors", "results"] as const;

export function indexPath(host: Host, part: (typeof INDEX_PARTS)[number], ...name: string[]): string {
  return cachePath(host, part, ...name);
}

/** Removes the files one by one, because Windows does not rename a folder in which a file is open. */
export function dropIndex(host: Host): void {
  for (const part of INDEX_PARTS) {
    pruneCaches(indexPath(host, part), 0);
    removeCache(indexPath(host, part));
  }
}
