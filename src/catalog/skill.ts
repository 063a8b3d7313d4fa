import { basename, dirname } from "node:path";
import type { Scope } from "../agents/listing";
import { fingerprint } from "../base/fingerprint";
import type { SkillMetadata } from "../ranking/skill-index";

/** One `SKILL.md`, however many links lead to it. */
export interface Skill {
  /** The name in the front matter, or else the folder's. */
  name: string;
  folder: string;
  /** The description in the front matter, or else the body's first line. */
  description: string;
  whenToUse: string;
  /** The path of its first place. */
  path: string;
  realPath: string;
  /** Identical copies share this hash. */
  hash: string;
  bytes: number;
  /** The skills folder or plugin of its first place, as shown to the user. */
  source: string;
  /** The project's places come first. */
  places: Place[];
  /** The agents that load it, whether or not they are installed. */
  agents: string[];
  /** The agents in which the user or the author keeps it from the model. A parked skill is not disabled. */
  disabledIn: string[];
  /** The agents that use another skill of its name in its place. */
  shadowedIn?: string[];
  /** This is false if its author wrote `disable-model-invocation`. */
  modelInvocable: boolean;
}

export interface Place {
  path: string;
  scope: Scope;
  plugin?: string;
  /** The agents that reach it by this path. */
  agents: string[];
}

/**
 * Chooses which of identical copies to offer, with the path that the asking agent knows it by. Returns undefined if it
 * is disabled in an asking agent or, where none of those loads it, in every agent on this machine that does.
 */
export function offeredCopy(
  copies: readonly Skill[],
  found: readonly string[],
  asking: readonly string[],
): Skill | undefined {
  if (!copies[0]?.modelInvocable) return undefined;
  const loadsIt = (agent: string) => copies.some(({ agents }) => agents.includes(agent));
  const usable = (agent: string) =>
    copies.find(({ agents, disabledIn }) => agents.includes(agent) && !disabledIn.includes(agent));
  const askers = asking.filter(loadsIt);
  const [asker] = askers;
  if (asker === undefined) {
    const loaders = found.filter(loadsIt);
    return loaders.length === 0 || loaders.some(usable) ? copies[0] : undefined;
  }
  const copy = askers.every(usable) ? usable(asker) : undefined;
  return copy && { ...copy, path: copy.places.find(({ agents }) => agents.includes(asker))?.path ?? copy.path };
}

/** Tells whether the agent would load one of these copies, were it not parked or disabled. */
export function isLoadedBy(copies: readonly Skill[], agent: string): boolean {
  return copies.some(({ agents, shadowedIn }) => agents.includes(agent) && !shadowedIn?.includes(agent));
}

/** Returns every name that a group of identical copies goes by: the skill's own first, then its folders'. */
export function groupNames(copies: readonly Skill[]): string[] {
  const folders = copies.flatMap(({ places }) => places.map(({ path }) => basename(dirname(path))));
  return [...new Set([...copies.map(({ name }) => name), ...folders])];
}

/** Returns what agents call a plugin's skill. */
export function pluginNames({ name, places }: Skill): string[] {
  return places.flatMap(({ path, plugin }) =>
    plugin ? [name, basename(dirname(path))].map((bare) => `${plugin.split("@")[0]}:${bare}`) : [],
  );
}

/** Returns what ranking reads of a group of identical copies, apart from the body. */
export function groupMetadata(copies: readonly Skill[]): SkillMetadata {
  return {
    names: groupNames(copies),
    pluginNames: copies.flatMap(pluginNames),
    description: `${copies[0]?.description} ${copies[0]?.whenToUse}`,
  };
}

/** Equal keys give equal keywords. */
export function groupKey(copies: readonly Skill[]): number {
  return fingerprint([copies[0]?.hash, ...groupNames(copies)].join("/"));
}

/** What a query needs to know before it reads any skill. */
export interface CatalogSummary {
  /** The settings that decided where to look. */
  settings: string;
  stamp: string;
  /** Changes with the groups and the inventories, and so not with an edit to a body. */
  listingStamp: string;
  skills: number;
  /** How many groups of identical copies are ranked. They come first among the groups. */
  ranked: number;
  foundAgents: string[];
  /** Names the keyword index of those groups, which projects with the same skills share. */
  keywords: string;
  writtenAt: number;
}

export interface CatalogPlaces {
  folders: { path: string; scope: Scope; exists: boolean }[];
  settingsFiles: string[];
}
