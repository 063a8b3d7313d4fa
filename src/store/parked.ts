import { groupBy } from "../base/collections";
import { type Host, skrtPath } from "../base/host";
import { readIfPresent } from "../base/read-file";

/** The folder name, and the name, of the skill that tells an agent to ask us. It is never parked or ranked. */
export const ROUTER_SKILL = "skill-router";
/** Ours takes this name where the user has a `skill-router` of their own. */
export const SECOND_ROUTER_SKILL = "skill-router-skrt";

/** What we took out of agents' listings. Without this record a parked skill would look disabled. */
export interface Parked {
  skills: ParkedSkill[];
  /** `unlisted` names the entries that were not listed even while the plugin was on. */
  plugins: { agent: string; id: string; unlisted?: string[] }[];
  /** Skills moved to the shelf: where the `SKILL.md` is now, and the agents that used to read it. */
  shelved: { path: string; agents: string[]; disabledIn?: string[] }[];
  /** Skills that the user takes out through their manager: where its store has them, and the agents that read them. */
  handed: { path: string; agents: string[] }[];
}

export interface ParkedSkill {
  agent: string;
  /** What the agent's switch takes. */
  name: string;
  /** The real path of the `SKILL.md`. */
  path: string;
  /** The switch hits this file alone, and not every skill of the name. */
  byPath?: boolean;
  /** The value that we gave the switch, where it has several. */
  setting?: string;
}

export function isRouterSkill(name: string): boolean {
  return name === ROUTER_SKILL || name === SECOND_ROUTER_SKILL;
}

export function parkingStatePath(host: Host): string {
  return skrtPath(host, "state", "parking.json");
}

/** A second copy. Without the state, parked skills could not be told from disabled ones. */
export function spareStatePath(host: Host): string {
  return `${parkingStatePath(host)}.spare`;
}

export function shelfPath(host: Host): string {
  return skrtPath(host, "shelf");
}

/** A damaged or missing record gives way to its spare, so that no skill is stranded. Plans and `status` report the damage. */
export function readParked(host: Host): Parked {
  const stored = readRecord(parkingStatePath(host)) ?? readRecord(spareStatePath(host));
  const list = (value: unknown) => (Array.isArray(value) ? value.filter(Boolean) : []);
  return {
    skills: list(stored?.skills),
    plugins: list(stored?.plugins),
    shelved: withLaterSwitches(list(stored?.shelved), list(stored?.others)),
    handed: list(stored?.handed),
  };
}

export function hasParked({ skills, plugins, shelved, handed }: Parked, agent: string): boolean {
  return (
    [...skills, ...plugins].some((one) => one.agent === agent) ||
    [...shelved, ...handed].some((one) => one.agents.includes(agent))
  );
}

/** The part of an agent's entry that tells who switched it. */
interface SwitchedEntry {
  name: string;
  realPath: string;
  disabledBy?: string;
  plugin?: string;
  setting?: string;
}

/** Tells whether an entry is as we parked it. One that the user has switched since is theirs again. */
export function parkedIn(parked: Parked, agent: string): (entry: SwitchedEntry) => boolean {
  const skills = parked.skills.filter((skill) => skill.agent === agent);
  const switches = new Map(skills.map((skill) => [skill.byPath ? skill.path : skill.name, skill]));
  return (entry) => {
    if (entry.disabledBy === "plugin")
      return parked.plugins.some((one) => one.agent === agent && one.id === entry.plugin);
    if (entry.disabledBy !== "switch") return false;
    const ours = switches.get(entry.realPath) ?? switches.get(entry.name);
    return ours !== undefined && (!ours.setting || !entry.setting || ours.setting === entry.setting);
  };
}

/** No agent reads the shelf, so only our record shows that a skill was disabled while it lay there. */
function withLaterSwitches(
  shelved: (Parked["shelved"][number] & { entries?: { entry?: { realPath: string } }[] })[],
  others: { kind: string; agent: string; path: string }[],
): Parked["shelved"] {
  const disabled = groupBy(others, ({ kind, path }) => (kind === "disabled" ? [path] : []));
  return shelved.map(({ path, agents, disabledIn = [], entries = [] }) => {
    const switches = entries.flatMap(({ entry }) => disabled.get(entry?.realPath ?? "") ?? []);
    return { path, agents, disabledIn: [...new Set([...disabledIn, ...switches.map(({ agent }) => agent)])] };
  });
}

function readRecord(path: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(readIfPresent(path)?.trim() ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
