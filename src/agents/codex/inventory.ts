import { dirname, join, resolve } from "node:path";
import { byCodeUnits } from "../../base/collections";
import { expandPath } from "../../base/host";
import { foldersUpward } from "../../skills/walk";
import { tryYaml } from "../common/agent-yaml";
import { demote, InventoryBuilder, isHidden, shadowLater } from "../common/inventory-builder";
import {
  lastValueAt,
  listAt,
  positive,
  readSettings,
  type Settings,
  stringAt,
  stringsAt,
  tableAt,
  valueAt,
} from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Inventory, ScanContext, Scope, SkillRules } from "../listing";
import { AUTHOR_OFF, DORMANT, SWITCHED_OFF } from "../visibility";
import { codexHome } from "./agent";
import { readSkill } from "./parse";
import { markUnreached } from "./search-limit";
import { readCodexConfig, standIns } from "./settings";

export const rules: SkillRules = {
  walk: { depth: 6, nested: true, rootIsSkill: true, skipFolder: isHidden },
  read: readSkill,
  skipsLinkedFiles: true,
  listsNamesakes: true,
};

const MANIFEST_FOLDERS = [".codex-plugin", ".claude-plugin"];

/** Folders are searched in the order in which the listing numbers them. */
export function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const builder = new InventoryBuilder(context, rules);
  const config = readCodexConfig(context);
  const markers = valueAt(config, "project_root_markers") ? stringsAt(config, "project_root_markers") : undefined;
  const upward = foldersUpward(reader, host.cwd, markers);
  const projects = upward.inRepository ? upward.folders : [host.cwd];
  const ownSkills = join(codexHome(context), "skills");
  const addRoot = (path: string, scope: Scope) =>
    builder.add(markUnreached(reader, path, rules.walk, builder.root(path, scope)));

  for (const folder of projects.map((project) => join(project, ".codex", "skills")))
    if (folder !== ownSkills) addRoot(folder, "project");
  addRoot(ownSkills, "user");
  addRoot(join(host.home, ".agents", "skills"), "user");
  addRoot(join(ownSkills, ".system"), "builtin");
  if (host.platform !== "win32") addRoot("/etc/codex/skills", "admin");
  for (const id of Object.keys(tableAt(config, "plugins")).sort(byCodeUnits)) addPlugin(builder, config, id);
  for (const project of projects.toReversed()) addRoot(join(project, ".agents", "skills"), "project");

  const { entries, plugins } = builder.inventory;
  shadowLater(entries, "realPath", plugins);
  for (const entry of entries)
    if (forbidsImplicitUse(context, entry)) demote(entry, AUTHOR_OFF, "its agents/openai.yaml forbids implicit use");
  const builtIns = standIns();
  applySwitches(context, config, [...entries, ...builtIns]);
  const isTrusted = projects.some((folder) => valueAt(config, "projects", folder, "trust_level") === "trusted");
  const trusted = isTrusted ? projects.toReversed() : [];
  const layers = [config, ...trusted.map((folder) => readCodexConfig(context, join(folder, ".codex")))];
  const omitsDescriptions = lastValueAt(layers, "features", "omit_skill_descriptions");
  builder.inventory.settings = {
    model: layers.map((layer) => stringAt(layer, "model")).findLast(Boolean),
    window: positive(lastValueAt(layers, "model_context_window")),
    budget: positive(lastValueAt(layers, "skills", "max_context_tokens")),
    omitsDescriptions: omitsDescriptions === undefined ? undefined : String(omitsDescriptions),
    builtInsOff: builtIns.filter(({ shown }) => shown !== "full").map(({ name }) => name),
  };
  return builder.inventory;
}

/** Applies `[[skills.config]]`, where the last table about a skill decides, and the switches for whole groups. */
function applySwitches(context: AgentContext, config: Settings, entries: Entry[]): void {
  const tables = listAt(config, "skills", "config");
  const lastAbout = new Map<string, number>();
  tables.forEach((table, at) => {
    const [path, name] = [stringAt(table, "path"), stringAt(table, "name")];
    const base = { ...context.host, cwd: codexHome(context) };
    if (path && !name) lastAbout.set(`path ${context.reader.realPath(expandPath(base, path))}`, at);
    if (name && !path) lastAbout.set(`name ${name.trim()}`, at);
  });
  for (const entry of entries) {
    const at = Math.max(lastAbout.get(`path ${entry.realPath}`) ?? -1, lastAbout.get(`name ${entry.name}`) ?? -1);
    if (valueAt(tables[at], "enabled") === false) demote(entry, SWITCHED_OFF, "[[skills.config]] disables it");
    if (entry.scope === "builtin" && valueAt(config, "skills", "bundled", "enabled") === false)
      demote(entry, SWITCHED_OFF, "skills.bundled.enabled is false");
    if (valueAt(config, "skills", "include_instructions") === false)
      demote(entry, DORMANT, "skills.include_instructions is false, so there is no listing");
  }
}

function addPlugin(builder: InventoryBuilder, config: Settings, id: string): void {
  const { context } = builder;
  const [name = id, market = ""] = id.split("@");
  const versions = join(codexHome(context), "plugins", "cache", market, name);
  const version = installedVersion(context.reader.list(versions).flatMap((item) => (item.isFile() ? [] : item.name)));
  if (!version) return;
  const path = join(versions, version);
  const manifestFile = MANIFEST_FOLDERS.map((folder) => join(path, folder, "plugin.json")).find((file) =>
    context.reader.exists(file),
  );
  if (!manifestFile) return;
  const manifest = readSettings(context, manifestFile, JSON.parse);
  const plugin = { id, path, enabled: valueAt(config, "plugins", id, "enabled") !== false };
  const named = stringsAt(manifest, "skills").filter((folder) => folder.startsWith("./"));
  const entries = (named.length > 0 ? named.sort(byCodeUnits) : ["skills"]).flatMap((folder) =>
    builder.pluginRoot(resolve(path, folder), plugin),
  );
  for (const entry of entries) entry.name = `${stringAt(manifest, "name") ?? name}:${entry.name}`;
  builder.addPlugin(plugin, entries);
}

/** Codex uses `local` if there is one, and otherwise the highest version in the cache. */
function installedVersion(versions: string[]): string | undefined {
  const parts = (version: string) => /^(\d+)\.(\d+)\.(\d+)(-)?/.exec(version);
  const key = ([, major = "", minor = "", patch = "", early]: RegExpExecArray) =>
    [major, minor, patch].map((part) => part.padStart(20, "0")).join("") + (early ? "0" : "1");
  const compare = (a: string, b: string) => {
    const [first, second] = [parts(a), parts(b)];
    return (first && second && byCodeUnits(key(first), key(second))) || byCodeUnits(a, b);
  };
  return versions.includes("local") ? "local" : versions.sort(compare).at(-1);
}

function forbidsImplicitUse({ reader }: ScanContext, entry: Entry): boolean {
  const folder = dirname(entry.path);
  if (!reader.list(folder).some((item) => item.name === "agents")) return false;
  const text = reader.text(join(folder, "agents", "openai.yaml"))?.replace(/^\uFEFF?(---\r?\n)?/, "");
  if (!text?.includes("allow_implicit_invocation")) return false;
  return valueAt(tryYaml(text), "policy", "allow_implicit_invocation") === false;
}
