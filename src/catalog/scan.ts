import { basename, dirname, sep } from "node:path";
import type { Entry, Inventory, ScanContext } from "../agents/listing";
import type { Problem } from "../base/errors";
import { shortPath } from "../base/host";
import type { Parked } from "../setup/parked";
import type { SkillDocument } from "../skills/document";
import { MAX_DEPTH, walkSkills } from "../skills/walk";
import type { Config } from "../store/config";
import type { Root } from "./roots";
import type { Place, Skill } from "./skill";

/** This is far above any real library. A posting of the keyword index has room for 65,536. */
const MAX_SKILLS = 20_000;

/** These hold thousands of folders that every query would have to check, and none of the user's own skills. */
export const INSTALLED_PACKAGES = ["node_modules", ".venv", "site-packages", "__pycache__"];

export interface ScanSources {
  config: Config;
  roots: readonly Root[];
  inventories: ReadonlyMap<string, Inventory>;
  parked: Parked;
}

/** Finds every skill, in order of precedence, and notes which agents load it. */
export function scanSkills(context: ScanContext, sources: ScanSources): { skills: Skill[]; problems: Problem[] } {
  const { host, reader, documents } = context;
  const skills = new Map<string, Skill>();
  const problems: Problem[] = [];
  const ignored = new Set([...sources.config.ignoreDirNames, ...INSTALLED_PACKAGES]);

  function add(realPath: string, place: Omit<Place, "agents">, source: string): void {
    let skill = skills.get(realPath);
    if (!skill) {
      const document = skills.size < MAX_SKILLS ? documents.get(realPath) : undefined;
      const flaw = document && whyUnreadable(document);
      if (flaw) problems.push({ path: place.path, message: flaw });
      if (!document || flaw) return;
      skill = describeSkill(document, { path: place.path, realPath, source });
      skills.set(realPath, skill);
    }
    if (!skill.places.some(({ path }) => path === place.path)) skill.places.push({ ...place, agents: [] });
  }

  const rules = { depth: MAX_DEPTH, nested: true, rootIsSkill: true, skipFolder: (name: string) => ignored.has(name) };
  for (const root of sources.roots) {
    const walk = walkSkills(reader, root.path, rules);
    const source = shortPath(host, root.path);
    for (const problem of walk.problems) problems.push(problem);
    for (const { path, realPath } of walk.found) add(realPath, { path, scope: root.scope }, source);
    if (skills.size >= MAX_SKILLS) {
      problems.push({ path: root.path, message: `Only the first ${MAX_SKILLS} skills are read` });
      break;
    }
  }
  for (const [agent, { entries }] of sources.inventories) {
    const isParked = sources.parked.in(agent);
    for (const entry of entries) {
      const { kind, path, realPath, plugin, disabledBy } = entry;
      if (kind !== "skill" || !plugin || !path || (disabledBy === "plugin" && !isParked(entry))) continue;
      const isIgnored = path.split(sep).some((name) => sources.config.ignoreDirNames.includes(name));
      if (!isIgnored) add(realPath, { path, scope: "plugin", plugin }, plugin);
    }
  }
  for (const [agent, { entries }] of sources.inventories) noteAgent(skills, agent, entries, sources.parked);
  // No agent reads the shelf, so a skill on it keeps the agents that it had before it moved.
  for (const { path, agents, disabledIn } of sources.parked.moved().filter(({ isOnShelf }) => isOnShelf)) {
    Object.assign(skills.get(reader.realPath(path)) ?? {}, { agents, disabledIn });
  }
  return { skills: [...skills.values()], problems };
}

export function describeSkill(document: SkillDocument, origin: Pick<Skill, "path" | "realPath" | "source">): Skill {
  const { authored, hash, bytes } = document;
  const folder = basename(dirname(origin.path));
  return {
    name: authored.name ?? folder,
    folder,
    description: authored.description,
    whenToUse: authored.whenToUse,
    ...origin,
    hash,
    bytes,
    places: [],
    agents: [],
    disabledIn: [],
    modelInvocable: authored.modelInvocable,
  };
}

export function whyUnreadable({ head }: SkillDocument): string | undefined {
  if (head.trim() === "") return "Is empty";
  if (head.includes("\0")) return "Is not UTF-8 text: save it as UTF-8";
  return undefined;
}

function noteAgent(skills: ReadonlyMap<string, Skill>, agent: string, entries: readonly Entry[], parked: Parked): void {
  const isParked = parked.in(agent);
  const isDisabled = (entry: Entry) => entry.reason === "disabled" && entry.shown === "absent" && !isParked(entry);
  // A switch goes by name, so it also covers the copies that the switched skill shadows.
  const disabledNames = new Set(entries.filter(isDisabled).map(({ name }) => name));
  const unshadowed = new Set(entries.filter(({ reason }) => reason !== "shadowed").map(({ realPath }) => realPath));

  for (const entry of entries) {
    const skill = entry.reason === "unreadable" ? undefined : skills.get(entry.realPath);
    if (!skill) continue;
    skill.places.find(({ path }) => path === entry.path)?.agents.push(agent);
    if (skill.agents.includes(agent)) continue;
    skill.agents.push(agent);
    if (!unshadowed.has(entry.realPath)) skill.shadowedIn = [...(skill.shadowedIn ?? []), agent];
    if (isDisabled(entry) || (entry.reason === "shadowed" && disabledNames.has(entry.name)))
      skill.disabledIn.push(agent);
  }
}
