import { basename, dirname, join } from "node:path";
import { matchesWildcard } from "../agents/common/wildcard";
import type { AgentContext } from "../agents/context";
import type { Entry } from "../agents/listing";
import { UserError } from "../base/errors";
import { type Host, isInside, skrtPath } from "../base/host";
import { isObject, parseObject } from "../base/json";
import { readIfPresent } from "../base/read-file";
import { withForwardSlashes } from "../base/text";
import { statOf } from "../cache/trail";
import { foldersUpward } from "../skills/walk";

/** One line of a set-up: an item of one of an agent's lists, or the value of one of its keys. */
export interface Wish {
  /** An agent's id, or one of its profiles: see `profileOf`. */
  agent: string;
  key: WishKey;
  value: string | number | true;
}

/** The lists that say what becomes of a skill. Where several name it, the first one here decides. */
export const SKILL_LISTS = ["disabled", "except", "hidden", "parked"] as const;
export type SkillList = (typeof SKILL_LISTS)[number];
type WishKey = SkillList | "plugins" | "shelved" | "connected" | "follows" | "listing_tokens";

/** What a set-up needs to know of a skill to find its wish. */
export type NamedSkill = Pick<Entry, "name" | "scope" | "path" | "plugin"> & { kind?: string };

export const SETUP_FORMAT = 1;
const PROJECT_KEYS: readonly WishKey[] = [...SKILL_LISTS, "plugins"];
const LISTS: readonly WishKey[] = [...PROJECT_KEYS, "shelved"];
const SINGLE_VALUES: Record<string, { type: string; expected: string }> = {
  connected: { type: "boolean", expected: "true or false" },
  follows: { type: "string", expected: "an agent's id" },
  listing_tokens: { type: "number", expected: "a number" },
};

/** What the user wants of each agent, by name. A plan edits a copy in memory, and then writes the difference. */
export class Setup {
  private readonly wishes = new Set<Wish>();
  private readonly byValue = new Map<Wish["value"], Wish[]>();
  private readonly globs = new Set<Wish>();
  private readonly singleValues = new Set<Wish>();
  /** Few set-ups name a skill by its folder, and the others need not work that name out for every skill. */
  private mayNameFolders = false;

  /** In the user's own set-up, a project's skill is written `./name`. A project's set-up needs no such mark. */
  constructor(
    readonly level: "user" | "project",
    wishes: Iterable<Wish> = [],
  ) {
    for (const { agent, key, value } of wishes) this.add(agent, key, value);
  }

  all(): Wish[] {
    return [...this.wishes];
  }

  copy(): Setup {
    return new Setup(this.level, this.wishes);
  }

  has(agent: string, key: WishKey, value: Wish["value"]): boolean {
    return this.find(agent, key, value) !== undefined;
  }

  list(agent: string, key: WishKey): string[] {
    return this.all().flatMap((wish) => (wish.agent === agent && wish.key === key ? String(wish.value) : []));
  }

  get(agent: string, key: "follows" | "listing_tokens"): Wish["value"] | undefined {
    return this.singleValue(agent, key)?.value;
  }

  /** For a key with a single value, this replaces the earlier one. */
  add(agent: string, key: WishKey, value: Wish["value"]): void {
    if (this.has(agent, key, value)) return;
    const wish = { agent, key, value };
    if (!isList(key)) {
      const earlier = this.singleValue(agent, key);
      if (earlier) this.delete(agent, key, earlier.value);
      this.singleValues.add(wish);
    }
    this.wishes.add(wish);
    this.byValue.set(value, [...(this.byValue.get(value) ?? []), wish]);
    if (isGlob(String(value))) this.globs.add(wish);
    this.mayNameFolders ||= String(value).includes("/");
  }

  delete(agent: string, key: WishKey, value: Wish["value"]): boolean {
    const wish = this.find(agent, key, value);
    if (!wish) return false;
    for (const set of [this.wishes, this.globs, this.singleValues]) set.delete(wish);
    this.byValue.set(value, this.byValue.get(value)?.filter((other) => other !== wish) ?? []);
    return true;
  }

  clear(agent: string, keys: readonly WishKey[]): void {
    for (const wish of this.all())
      if (wish.agent === agent && keys.includes(wish.key)) this.delete(agent, wish.key, wish.value);
  }

  /** Tells whether the agent needs the hook and the router skill, which are how parked skills get loaded. */
  connects(agent: string): boolean {
    return this.all().some((wish) => wish.agent === agent && wish.key !== "disabled" && wish.key !== "except");
  }

  /**
   * Returns the list that decides about a skill: by its name, else by its plugin, a glob or the agent that this one
   * follows.
   */
  listOf(agent: string, skill: NamedSkill): SkillList | undefined {
    if (this.wishes.size === 0) return undefined;
    const own = this.ownListOf(agent, skill);
    const followed = own || skill.scope !== "user" ? undefined : this.get(agent, "follows");
    if (!followed) return own;
    // Some agents name a skill after its folder, and others after its front matter.
    const inFolder = { ...skill, name: basename(dirname(skill.path)) };
    return this.ownListOf(String(followed), skill) ?? this.ownListOf(String(followed), inFolder);
  }

  /** Returns the list that names this very skill, and how it spells the name. */
  listNaming(agent: string, skill: NamedSkill): { list: SkillList; name: string } | undefined {
    for (const name of this.spellings(skill)) {
      const list = this.byValue.has(name) && SKILL_LISTS.find((each) => this.has(agent, each, name));
      if (list) return { list, name };
    }
    return undefined;
  }

  /** Returns the ways in which this set-up may name a skill, the most exact first. */
  private spellings(skill: NamedSkill): string[] {
    if (skill.scope !== "project") return this.mayNameFolders ? [nameWithFolder(skill), skill.name] : [skill.name];
    return this.level === "user" ? [projectSkillName(skill), skill.name] : [skill.name];
  }

  private find(agent: string, key: WishKey, value: Wish["value"]): Wish | undefined {
    return this.byValue.get(value)?.find((wish) => wish.agent === agent && wish.key === key);
  }

  private singleValue(agent: string, key: WishKey): Wish | undefined {
    return [...this.singleValues].find((wish) => wish.agent === agent && wish.key === key);
  }

  private ownListOf(agent: string, skill: NamedSkill): SkillList | undefined {
    const named = this.listNaming(agent, skill);
    if (named) return named.list;
    if (skill.plugin && this.has(agent, "except", skill.plugin)) return "except";
    if (skill.plugin && this.has(agent, "plugins", skill.plugin)) return "parked";
    const isOtherLevel = skill.scope === "project" && this.level === "user";
    if (isOtherLevel || skill.scope === "builtin" || skill.kind === "command") return undefined;
    const fitting = [...this.globs].filter(
      (wish) => wish.agent === agent && matchesWildcard(String(wish.value), skill.name),
    );
    return SKILL_LISTS.find((list) => fitting.some(({ key }) => key === list));
  }
}

export function parks(list: SkillList | undefined): boolean {
  return list === "parked" || list === "hidden";
}

/** Makes a stand-in for any skill of a plugin. */
export function pluginSkill(plugin: string): NamedSkill {
  return { name: "", path: "", scope: "plugin", plugin };
}

export function isGlob(name: string): boolean {
  return name.includes("*");
}

export function isList(key: WishKey): boolean {
  return LISTS.includes(key);
}

export function projectSkillName({ name }: Pick<NamedSkill, "name">): string {
  return `./${name}`;
}

/** Returns a name such as `.agents/skills/pdf`, for an agent that lists two different skills of one name. */
export function nameWithFolder({ path }: NamedSkill): string {
  return withForwardSlashes(path).split("/").slice(-4, -1).join("/");
}

export function setupPath(host: Host): string {
  return skrtPath(host, "setup.json");
}

export function projectSetupPath(project: string): string {
  return join(project, ".skrt.json");
}

/** Returns the root of the repository, or else the working folder. The home folder is no project. */
export function projectOf({ host, reader }: AgentContext): string | undefined {
  const { folders, inRepository } = foldersUpward(reader, host.cwd);
  const candidates = [...(inRepository ? folders.slice(-1) : []), host.cwd];
  return candidates.find((folder) => !isInside(folder, reader.realPath(host.home)) && !isInside(folder, host.home));
}

/** Returns an id that stays the same when a project's folder is renamed, or moved within its disk. */
export function folderId(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

/**
 * Returns undefined if there is no such file. People edit it by hand, so a misspelt key is an error and not ignored.
 */
export function readSetup(path: string, level: Setup["level"]): Setup | undefined {
  const text = readIfPresent(path);
  if (!text?.trim()) return undefined;
  const { format = SETUP_FORMAT, agents = {}, ...rest } = parseObject(path, text);
  const fault = (key: string, problem: string) => new UserError(`In ${path}, "${key}" ${problem}.`);
  if (format !== SETUP_FORMAT) throw new UserError(`${path} was written by a newer skrt. Update skrt to go on.`);
  const [stray] = Object.keys(rest).filter((key) => key !== "$schema");
  if (stray) throw fault(stray, 'is not a key of a set-up. Everything goes under "agents", by the id of the agent');
  if (!isObject(agents)) throw fault("agents", "must be an object");
  const known = level === "user" ? [...LISTS, ...Object.keys(SINGLE_VALUES)] : PROJECT_KEYS;
  const setup = new Setup(level);
  for (const [agent, wishes] of Object.entries(agents)) {
    if (!isObject(wishes)) throw fault(`agents.${agent}`, "must be an object");
    for (const [key, value] of Object.entries(wishes)) {
      const at = `agents.${agent}.${key}`;
      if (!known.some((each) => each === key)) throw fault(at, `is not known here. Choose from: ${known.join(", ")}`);
      const single = SINGLE_VALUES[key];
      const isValid = single
        ? typeof value === single.type
        : Array.isArray(value) && value.every((name) => typeof name === "string");
      if (!isValid) throw fault(at, `must be ${single?.expected ?? "a list of names"}`);
      for (const each of [value].flat()) if (each) setup.add(agent, key as WishKey, each as Wish["value"]);
    }
  }
  return setup;
}
