import { basename, dirname } from "node:path";
import { AGENTS, agentById, chooseAgents } from "../agents";
import type { Inventory, ScanContext } from "../agents/listing";
import { groupBy, lazyMap } from "../base/collections";
import type { Problem } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import type { Host } from "../base/host";
import { pruneCaches } from "../cache/files";
import { Pack } from "../cache/pack";
import { Reader } from "../cache/reader";
import { trailSections } from "../cache/trail";
import { isRouterSkill, readParked } from "../setup/parked";
import { Documents } from "../skills/documents";
import { SKILL_FILE } from "../skills/walk";
import type { Config } from "../store/config";
import { keywordsName, lookupSections } from "./apply-edits";
import { skillRoots } from "./roots";
import { scanSkills } from "./scan";
import { type CatalogPlaces, type CatalogSummary, groupKey, type Skill } from "./skill";
import { StoredDocuments } from "./stored-documents";
import { inventorySections } from "./stored-inventory";

/** One catalog is kept for each working folder in recent use. Their amendments count too. */
const CATALOGS_KEPT = 32;

export async function buildCatalog(
  host: Host,
  config: Config,
  target: { path: string; settings: string },
): Promise<Pack> {
  const { skills, ranked, groups, inventories, trail, lookups, folders, problems } = await scanFiles(host, config);
  const groupKeys = Float64Array.from(ranked, groupKey);
  const settingsFiles = [...trail.paths, ...trail.absent].filter((path) => /\.(jsonc?|toml)$/.test(path));
  const places: CatalogPlaces = { folders, settingsFiles };
  const stamp = cacheName([target.settings, JSON.stringify(trail), ...skills.map(({ hash }) => hash)]);
  const summary: CatalogSummary = {
    settings: target.settings,
    stamp,
    listingStamp: stamp,
    skills: skills.length,
    ranked: ranked.length,
    foundAgents: inventories.map(([id]) => id),
    keywords: keywordsName(groupKeys),
    writtenAt: host.now(),
  };
  const pack = Pack.write(target.path, {
    summary: JSON.stringify(summary),
    ...trailSections(trail),
    groups: lazyMap(groups, (copies) => JSON.stringify(copies)),
    groupKeys,
    ...lookups,
    problems: JSON.stringify(problems),
    places: JSON.stringify(places),
    ...inventorySections(inventories),
  });
  pruneCaches(dirname(target.path), CATALOGS_KEPT);
  return pack;
}

/** Returns only what the catalog stores, so that all else that a scan reads can be freed before that is encoded. */
async function scanFiles(host: Host, config: Config) {
  const earlier = new StoredDocuments(host);
  const context = scanContext(host, earlier);
  const { reader, documents } = context;
  const inventories = new Map<string, Inventory>();
  for (const agent of AGENTS) inventories.set(agent.id, await (await agent.listing()).inventory(context));
  const foundAgents = chooseAgents(context).map(({ id }) => id);
  const found = [...inventories].filter(([id]) => foundAgents.includes(id));
  const roots = skillRoots(context, config, [...inventories.values()]);
  const scan = scanSkills(context, { config, roots, inventories, parked: readParked(context) });
  const { ranked, unranked } = groupCopies(scan.skills);
  const groups = [...ranked, ...unranked];
  const folders = roots.map(({ path, scope }) => ({ path, scope, exists: reader.exists(path) }));
  const lookups = lookupSections(reader, groups);
  const settingsProblems = found
    .flatMap(([, { problems }]) => problems)
    .filter(({ path }) => basename(path) !== SKILL_FILE);
  const problems = onePerPath([...scan.problems, ...documents.problems, ...reader.problems, ...settingsProblems]);
  earlier.save(documents.known);
  return { skills: scan.skills, ranked, groups, inventories: found, trail: reader.trail(), lookups, folders, problems };
}

/** Scans for an agent that is not on this machine, because the catalog does not keep its inventory. */
export async function takeInventory(host: Host, agentId: string): Promise<Inventory> {
  return (await agentById(agentId).listing()).inventory(scanContext(host, new StoredDocuments(host)));
}

function scanContext(host: Host, earlier: StoredDocuments): ScanContext {
  const reader = new Reader(host.env);
  return { host, reader, documents: new Documents(reader, earlier) };
}

function groupCopies(skills: readonly Skill[]): { ranked: Skill[][]; unranked: Skill[][] } {
  const isRouter = (copies: Skill[]) => copies.some(({ name }) => isRouterSkill(name));
  const all = [...groupBy(skills, ({ hash }) => [hash]).values()];
  return { ranked: all.filter((copies) => !isRouter(copies)), unranked: all.filter(isRouter) };
}

function onePerPath(problems: readonly Problem[]): Problem[] {
  const seen = new Set<string>();
  return problems.filter(({ path }) => !seen.has(path) && seen.add(path));
}
