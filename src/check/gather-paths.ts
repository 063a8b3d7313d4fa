import { lstatSync } from "node:fs";
import { basename, dirname, join, parse, relative, sep } from "node:path";
import { InventoryBuilder, shadowLater } from "../agents/common/inventory-builder";
import type { Inventory, ScanContext } from "../agents/listing";
import { UserError } from "../base/errors";
import type { Host } from "../base/host";
import { Reader } from "../cache/reader";
import { statOf } from "../cache/trail";
import { Documents } from "../skills/documents";
import type { AgentRules } from "./finding";
import type { CheckInput } from "./gather-installed";
import { describeFile, findFiles, type PlacedFile, searchReaches } from "./layout";

/** Who reads each conventional skills folder, by how its path ends, such as `/.claude/skills`. */
export type Conventions = Map<string, AgentRules[]>;

/** A plugin's skills are listed under its name, so they cannot clash with another plugin's. */
const PLUGIN_MARKS = [".claude-plugin", ".codex-plugin"];

/** Returns a context that sees the project and nothing of the user's, as on a fresh machine. */
export function contextWithoutHome(host: Host, cwd = host.cwd): ScanContext {
  const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => !/HOME|CONFIG|DIRS|APPDATA/.test(name)));
  const reader = new Reader(env);
  const withoutHome = { ...host, env, home: nonexistentPath(host, "home"), otherProjects: [] };
  return {
    host: { ...withoutHome, cwd: cwd === host.home ? withoutHome.home : cwd },
    reader,
    documents: new Documents(reader),
  };
}

/** Asks each agent where it would search in an empty home and project. */
export function conventionsOf(host: Host, agents: readonly AgentRules[]): Conventions {
  const context = contextWithoutHome(host, nonexistentPath(host, "project"));
  const conventions: Conventions = new Map();
  for (const agent of agents) {
    const { roots } = agent.inventory(context);
    const endings = [context.host.home, context.host.cwd].flatMap((base) =>
      roots.flatMap(({ path }) => (path.startsWith(base + sep) ? path.slice(base.length) : [])),
    );
    for (const ending of new Set(endings)) conventions.set(ending, [...(conventions.get(ending) ?? []), agent]);
  }
  return conventions;
}

/** Returns the conventional skills folder that holds a file, and the agents that read it. */
export function conventionalPlace(conventions: Conventions, file: string) {
  const places = [...conventions].flatMap(([ending, readers]) => {
    const at = file.lastIndexOf(ending + sep);
    return at < 0 ? [] : { root: file.slice(0, at + ending.length), readers };
  });
  return places.sort((a, b) => b.root.length - a.root.length)[0];
}

/**
 * Finds the skills at or below some paths. Each is checked for the agents that read its folder, unless the user named
 * agents.
 */
export function gatherPaths(
  context: ScanContext,
  paths: readonly string[],
  conventions: Conventions,
  agents: { chosen: readonly AgentRules[]; named: boolean },
): CheckInput {
  const { reader } = context;
  const files = new Map<string, PlacedFile>();
  for (const path of paths) {
    if (!reader.exists(path) && !isLink(path)) throw new UserError(`${path} does not exist.`);
    const found = reader.stat(path)?.isDirectory() ? findFiles(reader, path) : [describeFile(reader, path)];
    const skills = found.filter(({ kind }) => kind === "skill");
    const isSkillsFolder =
      !reader.exists(join(path, ".git")) &&
      !skills.some(
        (skill) => dirname(skill.path) === path || skill.path === path || folderNamedSkills(path, skill.path),
      );
    for (const file of found) {
      const place = conventionalPlace(conventions, file.path);
      const root = place?.root ?? folderNamedSkills(path, file.path) ?? (isSkillsFolder ? path : undefined);
      const readers = agents.chosen.filter((agent) => agents.named || !place || place.readers.includes(agent));
      files.set(file.path, { ...file, root, readers });
    }
  }
  const all = [...files.values()];
  const inventories = new Map(agents.chosen.map((agent) => [agent, asInstalled(context, agent, all)]));
  return { files: all, inventories, problems: [] };
}

/** Returns what the agent would find if these were its project's only skills. */
function asInstalled(context: ScanContext, agent: AgentRules, files: readonly PlacedFile[]): Inventory {
  const builder = new InventoryBuilder(context, agent.rules);
  // The project's own settings may switch some off, and its folders have an order of precedence.
  const project = agent.inventory(context);
  const found = project.entries.filter(({ scope }) => scope === "project");
  const real = new Map(found.map((entry) => [entry.path, entry]));
  const own = files.filter((one) => one.kind === "skill" && one.readers.includes(agent) && searchReaches(agent, one));
  const entries = own.map(({ path, root }) => {
    const entry = real.get(path);
    if (entry && entry.reason !== "shadowed") return entry;
    const read = builder.entry({ path, realPath: context.reader.realPath(path) }, { scope: "project" });
    const plugin = root && dirname(root);
    const isPlugin = plugin && PLUGIN_MARKS.some((mark) => context.reader.exists(join(plugin, mark, "plugin.json")));
    return isPlugin ? { ...read, name: `${basename(plugin)}:${read.name}` } : read;
  });
  const losesThere = (path: string) => Number(real.get(path)?.reason === "shadowed");
  entries.sort((a, b) => losesThere(a.path) - losesThere(b.path));
  shadowLater(entries, "realPath");
  if (!agent.rules.listsNamesakes) shadowLater(entries, "name");
  const roots = new Set(own.map(({ path, root }) => root ?? dirname(dirname(path))));
  return {
    ...builder.inventory,
    settings: project.settings,
    entries,
    roots: [...roots].map((path) => ({ path, scope: "project" })),
  };
}

/** Returns the nearest folder called `skills` between a given path and a file below it. */
function folderNamedSkills(top: string, file: string): string | undefined {
  const names = [basename(top), ...relative(top, file).split(sep)].slice(0, -1);
  const at = names.lastIndexOf("skills");
  return at < 0 ? undefined : join(dirname(top), ...names.slice(0, at + 1));
}

function isLink(path: string): boolean {
  return statOf(dirname(path))?.isDirectory() === true && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function nonexistentPath(host: Host, name: string): string {
  return join(parse(host.cwd).root, "nonexistent", name);
}
