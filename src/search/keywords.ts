import { existsSync } from "node:fs";
import type { Host } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import type { Catalog } from "../catalog/catalog";
import { Keywords } from "./keyword-index";

/** Whether opening them will be quick. */
export function hasKeywords(host: Host, catalog: Catalog): boolean {
  return existsSync(indexPath(host, "keywords", catalog.summary.keywords));
}

export async function openKeywords(host: Host, catalog: Catalog): Promise<Keywords> {
  const path = indexPath(host, "keywords", catalog.summary.keywords);
  return new Keywords(
    Pack.openLarge(path) ?? (await import("./build-keywords")).buildKeywords(path, catalog.rankedGroups()),
  );
}
