import { type Host, skrtPath } from "./host";
import { readIfPresent } from "./read-file";

/** The folder name, and the name, of the skill that tells an agent to ask us. It is never parked or ranked. */
export const ROUTER_SKILL = "skill-router";

/** What we took out of agents' listings. Without this record a parked skill would look disabled. */
export interface Parked {
  /** `name` is what the agent's switch takes; `path` is the real path of the `SKILL.md`. */
  skills: { agent: string; name: string; path: string }[];
  plugins: { agent: string; id: string }[];
  /** Skills moved to the shelf: where the `SKILL.md` is now, and the agents that used to read it. */
  shelved: { path: string; agents: string[] }[];
}

export function parkingStatePath(host: Host): string {
  return skrtPath(host, "state", "parking.json");
}

export function shelfPath(host: Host): string {
  return skrtPath(host, "shelf");
}

export function readParked(host: Host): Parked {
  const stored = JSON.parse(readIfPresent(parkingStatePath(host)) ?? "{}");
  return { skills: stored.skills ?? [], plugins: stored.plugins ?? [], shelved: stored.shelved ?? [] };
}
