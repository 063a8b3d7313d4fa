import { rmSync } from "node:fs";
import { cachePath, type Host } from "../store/host";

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
