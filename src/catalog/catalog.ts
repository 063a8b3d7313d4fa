import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Inventory } from "../agents/listing";
import type { Problem } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import { type ChangedPath, changedPaths } from "../cache/trail";
import { SKILL_FILE } from "../skills/walk";
import type { Config } from "../store/config";
import { type Amendment, amendedKeys, amendInventory, readAmendment } from "./amendment";
import type { CatalogPlaces, CatalogSummary, Skill } from "./skill";
import { inventoryReader } from "./stored-inventory";

/** Amending the catalog for more files and folders than this is no longer sure to be quick. */
const MAX_CHANGED_PATHS = 32;

/** Every skill that can be seen from one working folder, as the files stood when it was opened. */
export class Catalog {
  readonly summary: CatalogSummary;
  private readonly storedInventory: ReturnType<typeof inventoryReader>;

  constructor(
    private readonly host: Host,
    private readonly pack: Pack,
    private readonly amendment?: Amendment,
  ) {
    this.summary = amendment?.summary ?? pack.json("summary");
    this.storedInventory = inventoryReader(pack);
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
    return amendedKeys(this.pack, this.amendment?.skills ?? {});
  }

  /** Returns the position of each skill's group by its real path, without decoding any skill. */
  positions(): Map<string, number> {
    const positions = this.pack.numbers("positions", Uint32Array);
    const byPath = new Map<string, number>();
    for (const [at, path] of this.pack.text("realPaths").split("\0").entries()) byPath.set(path, positions[at] ?? 0);
    return byPath;
  }

  /** Has a 1 for each group that its author lets the model invoke. */
  modelInvocable(): Uint8Array {
    return this.pack.numbers("modelInvocable", Uint8Array);
  }

  group(at: number): Skill[] {
    const edited = this.amendment?.skills[at];
    return edited ? [edited] : JSON.parse(this.pack.row("groups", at));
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
    const changes = this.amendment?.descriptions.filter(({ agent }) => agent === agentId) ?? [];
    const stored = this.storedInventory(agentId);
    return (
      (stored && amendInventory(stored, changes)) ?? (await import("./build-catalog")).takeInventory(this.host, agentId)
    );
  }

  private groups(): Skill[][] {
    const edited = this.amendment?.skills ?? {};
    return this.pack.rows("groups").map((row, at) => (edited[at] ? [edited[at]] : JSON.parse(row.toString())));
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
  const changed = pack && possibleEdits(host, pack);
  if (!pack || !changed) return undefined;
  const stored = storedCatalog(host, pack, changed);
  if (stored) return stored;
  const amendment = await (await import("./apply-edits")).applyEdits(host, pack, changed, amendmentPath(host));
  return amendment && new Catalog(host, pack, amendment);
}

/** Returns the cached catalog, if it is still valid. */
export function freshCatalog(host: Host, config: Config): Catalog | undefined {
  const pack = cachedPack(host, config);
  return pack && storedCatalog(host, pack, possibleEdits(host, pack));
}

/** Whether the files are still as `catalog` has them. The editor asks often, so this reads only the trail. */
export function isCatalogCurrent(host: Host, catalog: Catalog): boolean {
  const stampOf = (pack: Pack) => storedCatalog(host, pack, possibleEdits(host, pack))?.stamp;
  return Pack.peek(catalogPath(host), stampOf) === catalog.stamp;
}

/** Returns what the last scan found, without checking or rebuilding it. */
export function cachedCatalogSummary(host: Host): CatalogSummary | undefined {
  return Pack.peek(catalogPath(host), (pack) => pack.json<CatalogSummary>("summary"));
}

/** Returns the paths that have changed since the scan, unless one of them shows at once that another scan is needed. */
function possibleEdits(host: Host, pack: Pack): ChangedPath[] | undefined {
  const isSkill = (path: string) => existsSync(basename(path) === SKILL_FILE ? path : join(path, SKILL_FILE));
  return changedPaths(pack, host, (path, count) => count <= MAX_CHANGED_PATHS && isSkill(path));
}

/** Returns the catalog if nothing has changed since the scan, or if the stored amendment covers all that has. */
function storedCatalog(host: Host, pack: Pack, changed: readonly ChangedPath[] | undefined): Catalog | undefined {
  if (!changed) return undefined;
  if (changed.length === 0) return new Catalog(host, pack);
  const amendment = readAmendment(amendmentPath(host), pack, changed);
  return amendment && new Catalog(host, pack, amendment);
}

function cachedPack(host: Host, config: Config): Pack | undefined {
  const pack = Pack.openLarge(catalogPath(host));
  return pack?.has("positions") && pack.json<CatalogSummary>("summary").settings === settingsOf(config)
    ? pack
    : undefined;
}

function settingsOf(config: Config): string {
  return JSON.stringify([config.skillDirs, config.removedDirs, config.ignoreDirNames]);
}

function catalogPath(host: Host): string {
  return indexPath(host, "catalogs", cacheName([VERSION, host.home, host.cwd, ...(host.otherProjects ?? [])]));
}

function amendmentPath(host: Host): string {
  return `${catalogPath(host)}-edits`;
}
