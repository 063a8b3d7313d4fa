import type { Inventory } from "../agents/listing";
import type { Problem } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import { changedPaths, isFresh } from "../cache/trail";
import type { Config } from "../store/config";
import type { CatalogPlaces, CatalogSummary, Skill } from "./skill";

/** Amending the catalog for more files and folders than this is no longer sure to be quick. */
const MAX_CHANGED_PATHS = 32;

/** Every skill that can be seen from one working folder, as the files stood when it was opened. */
export class Catalog {
  readonly summary: CatalogSummary;

  constructor(
    private readonly host: Host,
    private readonly pack: Pack,
  ) {
    this.summary = pack.json("summary");
  }

  /** Changes whenever anything in the catalog does. */
  get stamp(): string {
    return this.summary.stamp;
  }

  /** This is false where no cache can be written. */
  get stored(): boolean {
    return this.pack.stored;
  }

  skills(): Skill[] {
    return this.groups().flat();
  }

  /** Returns the groups of identical copies that are ranked, in order of precedence. */
  rankedGroups(): Skill[][] {
    return this.groups().slice(0, this.summary.ranked);
  }

  /** Returns the `groupKey` of each ranked group. */
  groupKeys(): Float64Array {
    return this.pack.numbers("groupKeys", Float64Array);
  }

  group(at: number): Skill[] {
    return JSON.parse(this.pack.row("groups", at));
  }

  problems(): Problem[] {
    return this.pack.json("problems");
  }

  /** Returns the skills folders that were searched. */
  folders(): CatalogPlaces["folders"] {
    return this.pack.json<CatalogPlaces>("places").folders;
  }

  /** Returns the settings files that the catalog was made from, including those that do not exist. */
  settingsFiles(): string[] {
    return this.pack.json<CatalogPlaces>("places").settingsFiles;
  }

  async inventory(agentId: string): Promise<Inventory> {
    const section = `inventory.${agentId}`;
    if (this.pack.has(section)) return this.pack.json(section);
    return (await import("./build-catalog")).takeInventory(this.host, agentId);
  }

  private groups(): Skill[][] {
    return this.pack.rows("groups").map((row) => JSON.parse(row));
  }
}

/** Checks the cached catalog against the files, and rereads only what changed. */
export async function openCatalog(host: Host, config: Config): Promise<Catalog> {
  const quick = await quickCatalog(host, config);
  if (quick) return quick;
  const { buildCatalog } = await import("./build-catalog");
  return new Catalog(host, await buildCatalog(host, config, { path: catalogPath(host), settings: settingsOf(config) }));
}

/**
 * Returns the catalog if that takes no scan: either the cached one is still valid, or a few skills have only been
 * edited.
 */
export async function quickCatalog(host: Host, config: Config): Promise<Catalog | undefined> {
  const pack = cachedPack(host, config);
  const changed = pack && changedPaths(pack, host, MAX_CHANGED_PATHS);
  if (!pack || !changed) return undefined;
  if (changed.length === 0) return new Catalog(host, pack);
  const amended = await (await import("./apply-edits")).applyEdits(host, { path: catalogPath(host), pack }, changed);
  return amended && new Catalog(host, amended);
}

/** Returns the cached catalog, if it is still valid. */
export function freshCatalog(host: Host, config: Config): Catalog | undefined {
  const pack = cachedPack(host, config);
  return pack && isFresh(pack, host) ? new Catalog(host, pack) : undefined;
}

/** Whether the files are still as `catalog` has them. The editor asks often, so this reads only the trail. */
export function isCatalogCurrent(host: Host, catalog: Catalog): boolean {
  const check = (pack: Pack) => pack.json<CatalogSummary>("summary").stamp === catalog.stamp && isFresh(pack, host);
  return Pack.peek(catalogPath(host), check) === true;
}

/** Returns what the cache last held, without checking or rebuilding it. */
export function cachedCatalogSummary(host: Host): CatalogSummary | undefined {
  return Pack.peek(catalogPath(host), (pack) => pack.json<CatalogSummary>("summary"));
}

function cachedPack(host: Host, config: Config): Pack | undefined {
  const pack = Pack.openLarge(catalogPath(host));
  return pack?.has("groupKeys") && pack.json<CatalogSummary>("summary").settings === settingsOf(config)
    ? pack
    : undefined;
}

function settingsOf(config: Config): string {
  return JSON.stringify([config.skillDirs, config.removedDirs, config.ignoreDirNames]);
}

function catalogPath(host: Host): string {
  return indexPath(host, "catalogs", cacheName([VERSION, host.home, host.cwd, ...(host.otherProjects ?? [])]));
}
