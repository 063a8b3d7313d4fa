import { basename, dirname, join, resolve, sep } from "node:path";
import { SKILL_FILE } from "../../skills/walk";
import type { InventoryBuilder } from "../common/inventory-builder";
import type { ParsedSkill, SkillFile } from "../common/parsed-skill";
import { sortedByName } from "../common/rows";
import { listAt, readSettings, type Settings, stringAt, stringsAt, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Plugin } from "../listing";
import { claudeHome } from "./agent";
import { findCommands } from "./commands";
import { readSkill } from "./parse";

export interface InstalledPlugin extends Plugin {
  prefix: string;
  manifest: Settings;
  /** Its entry in its marketplace's catalog. */
  marketEntry: unknown;
}

const MANIFEST = join(".claude-plugin", "plugin.json");

/** Returns the plugins installed for this user or project, those named in `enabledPlugins` first and in its order. */
export function installedPlugins(context: AgentContext, switches: Map<string, unknown>): InstalledPlugin[] {
  const folder = join(claudeHome(context), "plugins");
  const installs = tableAt(readSettings(context, join(folder, "installed_plugins.json"), JSON.parse), "plugins");
  const markets = readSettings(context, join(folder, "known_marketplaces.json"), JSON.parse);
  const marketEntries = new Map<string, unknown[]>();

  const fromMarkets = [...new Set([...switches.keys(), ...Object.keys(installs)])].flatMap((id) => {
    const enabled = switches.get(id) === true || Array.isArray(switches.get(id));
    const installPath = stringAt(chooseInstall(context, listAt(installs, id), enabled), "installPath");
    const [name = id, market = ""] = id.split("@");
    const location = stringAt(markets, market, "installLocation");
    if (location && !marketEntries.has(market)) {
      const catalog = readSettings(context, join(location, ".claude-plugin", "marketplace.json"), JSON.parse);
      marketEntries.set(market, listAt(catalog, "plugins"));
    }
    const marketEntry = marketEntries.get(market)?.find((candidate) => stringAt(candidate, "name") === name);
    const source = stringAt(marketEntry, "source");
    const inPlace = location && source && stringAt(markets, market, "source", "source") === "directory";
    const path = inPlace && (installPath || enabled) ? resolve(location, source) : installPath;
    return path ? [describe(context, { id, path, enabled }, name, marketEntry)] : [];
  });
  return [...fromMarkets, ...pluginsAmongSkills(context, switches)];
}

/** Returns a plugin's commands and skills, under its prefix. */
export function pluginEntries(builder: InventoryBuilder, plugin: InstalledPlugin): Entry[] {
  const { reader } = builder.context;
  const named = (key: string) =>
    [...stringsAt(plugin.manifest, key), ...stringsAt(plugin.marketEntry, key)].map((path) =>
      resolve(plugin.path, path),
    );
  const origin = { scope: "plugin", plugin: plugin.id } as const;

  const commandPlaces = named("commands").length > 0 ? named("commands") : [join(plugin.path, "commands")];
  const commands = commandPlaces
    .flatMap((path) =>
      path.endsWith(".md") && reader.exists(path)
        ? [{ name: basename(path, ".md"), path, realPath: reader.realPath(path) }]
        : findCommands(reader, path),
    )
    .map((file): Entry => {
      const entry = builder.entry(file, origin, (command) => readPluginFile({ ...command, folder: "" }));
      // The name in a command's front matter replaces only the last part of its own.
      const alias = entry.alias && file.name.replace(/[^:]*$/, () => entry.alias ?? "");
      return { ...entry, name: file.name, alias: alias === file.name ? undefined : alias, kind: "command" };
    });

  // Several plugins can share one repository, each naming its own part of it.
  const sharesRepository = /^\.\/?$/.test(stringAt(plugin.marketEntry, "source") ?? "");
  const onlyNamed = sharesRepository && valueAt(plugin.marketEntry, "skills") !== undefined;
  const folders = [...new Set([...(onlyNamed ? [] : [join(plugin.path, "skills")]), ...named("skills")])];
  if (!folders.some((folder) => reader.exists(folder)) && reader.exists(join(plugin.path, SKILL_FILE)))
    folders.push(plugin.path);
  const found = folders.flatMap((folder) =>
    sortedByName(builder.pluginRoot(folder, plugin, { depth: 1, nested: false, rootIsSkill: true }, readPluginFile)),
  );
  const skills = [...new Map(found.map((entry) => [entry.path, entry])).values()];

  for (const entry of [...commands, ...skills]) {
    if (dirname(entry.path) === plugin.path && entry.kind === "skill" && entry.alias)
      Object.assign(entry, { name: entry.alias, alias: undefined });
    entry.name = `${plugin.prefix}:${entry.name}`;
    if (entry.alias && !entry.alias.startsWith(`${plugin.prefix}:`)) entry.alias = `${plugin.prefix}:${entry.alias}`;
  }
  return [...commands, ...skills];
}

function readPluginFile(file: SkillFile): ParsedSkill {
  const parsed = readSkill(file);
  if (!parsed.faults.includes("description-missing")) return parsed;
  return { ...parsed, dormant: "a plugin's skill or command is listed only with a description" };
}

function chooseInstall({ host }: AgentContext, installs: unknown[], enabled: boolean): unknown {
  const project = (install: unknown) => stringAt(install, "projectPath");
  const here = installs.find((install) => project(install) && (host.cwd + sep).startsWith(project(install) + sep));
  return here ?? installs.find((install) => !project(install)) ?? (enabled ? installs[0] : undefined);
}

/** A folder among the user's skills that has a plugin's manifest is a plugin, and is on unless switched off. */
function pluginsAmongSkills(context: AgentContext, switches: Map<string, unknown>): InstalledPlugin[] {
  const root = join(claudeHome(context), "skills");
  return context.reader.list(root).flatMap(({ name }) => {
    const path = root + sep + name;
    const hasManifest = context.reader.list(path).some((item) => item.name === ".claude-plugin");
    if (!hasManifest || !context.reader.exists(join(path, MANIFEST))) return [];
    const plugin = describe(context, { id: "", path, enabled: true }, name, undefined);
    const id = `${plugin.prefix}@skills-dir`;
    return [{ ...plugin, id, enabled: switches.get(id) !== false }];
  });
}

function describe(context: AgentContext, plugin: Plugin, name: string, marketEntry: unknown): InstalledPlugin {
  const manifest = readSettings(context, join(plugin.path, MANIFEST), JSON.parse);
  return { ...plugin, prefix: stringAt(manifest, "name") ?? name, manifest, marketEntry };
}
