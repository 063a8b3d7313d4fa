import { basename, dirname } from "node:path";
import { AGENTS, agentById, chooseAgents } from "../agents";
import type { Inventory, ScanContext } from "../agents/listing";
import { groupBy } from "../base/collections";
import type { Problem } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath, pruneCaches } from "../cache/files";
import { Pack } from "../cache/pack";
import { Reader } from "../cache/reader";
import { trailSections } from "../cache/trail";
import { isRouterSkill, readParked } from "../setup/parked";
import { Documents, type KnownDocuments } from "../skills/documents";
import { SKILL_FILE } from "../skills/walk";
import type { Config } from "../store/config";
import { skillRoots } from "./roots";
import { scanSkills } from "./scan";
import type { CatalogPlaces, CatalogSummary } from "./skill";
import { groupKey, type Skill } from "./skill";

/** One for each working folder in recent use. */
const CATALOGS_KEPT = 32;
/** How many files of other projects the shared cache of documents may hold before they are dropped. */
const SPARE_DOCUMENTS = 2000;

export async function buildCatalog(
  host: Host,
  config: Config,
  target: { path: string; settings: string },
): Promise<Pack> {
  const earlier = knownDocuments(host);
  const context = scanContext(host, earlier);
  const { reader, documents } = context;
  const inventories = new Map<string, Inventory>();
  for (const agent of AGENTS) inventories.set(agent.id, await (await agent.listing()).inventory(context));
  const foundAgents = chooseAgents(context).map(({ id }) => id);
  const roots = skillRoots(context, config, [...inventories.values()]);
  const scan = scanSkills(context, { config, roots, inventories, parked: readParked(context) });
  const { ranked, unranked } = groupCopies(scan.skills);
  const folders = roots.map(({ path, scope }) => ({ path, scope, exists: reader.exists(path) }));
  const trail = reader.trail();
  const settingsFiles = [...trail.paths, ...trail.absent].filter((path) => /\.(jsonc?|toml)$/.test(path));
  const places: CatalogPlaces = { folders, settingsFiles };
  const summary: CatalogSummary = {
    settings: target.settings,
    stamp: cacheName([target.settings, JSON.stringify(trail), ...scan.skills.map(({ hash }) => hash)]),
    skills: scan.skills.length,
    ranked: ranked.length,
    foundAgents,
    keywords: cacheName([VERSION, ...ranked.map(groupKey)]),
    writtenAt: host.now(),
  };
  const settingsProblems = foundAgents
    .flatMap((id) => inventories.get(id)?.problems ?? [])
    .filter(({ path }) => basename(path) !== SKILL_FILE);
  const pack = Pack.write(target.path, {
    summary: JSON.stringify(summary),
    ...trailSections(trail),
    groups: [...ranked, ...unranked].map((copies) => JSON.stringify(copies)),
    problems: JSON.stringify(
      onePerPath([...scan.problems, ...documents.problems, ...reader.problems, ...settingsProblems]),
    ),
    places: JSON.stringify(places),
    ...Object.fromEntries(foundAgents.map((id) => [`inventory.${id}`, JSON.stringify(inventories.get(id))])),
  });
  pruneCaches(dirname(target.path), CATALOGS_KEPT);
  keepDocuments(host, earlier, documents.known);
  return pack;
}

/** For an agent that is not on this machine, whose inventory the catalog does not keep. */
export async function takeInventory(host: Host, agentId: string): Promise<Inventory> {
  return (await agentById(agentId).listing()).inventory(scanContext(host, knownDocuments(host)));
}

function scanContext(host: Host, earlier: KnownDocuments): ScanContext {
  const reader = new Reader(host.env);
  return { host, reader, documents: new Documents(reader, earlier) };
}

function documentsPath(host: Host): string {
  return indexPath(host, "documents");
}

function knownDocuments(host: Host): KnownDocuments {
  const pack = Pack.open(documentsPath(host));
  return pack?.text("version") === VERSION ? pack.json("documents") : {};
}

function keepDocuments(host: Host, earlier: KnownDocuments, now: KnownDocuments): void {
  const paths = Object.keys(now);
  if (paths.every((path) => earlier[path]?.document === now[path]?.document)) return;
  const kept = Object.keys(earlier).length > paths.length + SPARE_DOCUMENTS ? now : { ...earlier, ...now };
  Pack.write(documentsPath(host), { version: VERSION, documents: JSON.stringify(kept) });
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
