import { existsSync } from "node:fs";
import type { Host } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import type { Catalog } from "../catalog/catalog";
import { type Keywords, PackedKeywords } from "./keyword-index";
import { PatchedKeywords } from "./patched-keywords";

/**
 * Tells whether opening the keyword index will be quick. If a stored index differs little, this patches it so that it
 * is.
 */
export async function hasQuickKeywords(host: Host, catalog: Catalog): Promise<boolean> {
  return existsSync(indexPath(host, "keywords", catalog.summary.keywords)) || Boolean(await openQuickly(host, catalog));
}

export async function openKeywords(host: Host, catalog: Catalog): Promise<Keywords> {
  return (await openQuickly(host, catalog)) ?? (await import("./build-keywords")).buildKeywords(host, catalog);
}

async function openQuickly(host: Host, catalog: Catalog): Promise<Keywords | undefined> {
  const whole = Pack.openLarge(indexPath(host, "keywords", catalog.summary.keywords));
  if (whole) return new PackedKeywords(whole);
  const patch = Pack.openLarge(indexPath(host, "keyword-patches", catalog.summary.keywords));
  const base = patch && Pack.openLarge(indexPath(host, "keywords", patch.text("base")));
  if (patch && base) return new PatchedKeywords(patch, new PackedKeywords(base));
  return (await import("./build-keywords")).patchKeywords(host, catalog);
}
