import { basename, join } from "node:path";
import { byCodeUnits, groupBy } from "../../base/collections";
import { splitFrontMatter } from "../../skills/front-matter";
import { MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { DELIMITER_LINES, extractFrontMatter, fieldsOf, REFUSED_BY_LIBYAML } from "../common/agent-yaml";
import { InventoryBuilder, isHidden, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/parsed-skill";
import type { Entry, Inventory, ScanContext, Scope, SkillRules } from "../listing";
import { copilotHome } from "./agent";
import { copilotPlugins } from "./plugins";
import { applySwitch, customFolders, projectFolders, readCopilotSettings } from "./settings";

const walk: WalkRules = { depth: MAX_DEPTH, nested: false, skipFolder: isHidden };
export const rules: SkillRules = { walk, read: readSkill };

export function inventory(context: ScanContext): Inventory {
  const { host } = context;
  const builder = new InventoryBuilder(context, rules);
  const settings = readCopilotSettings(context);
  const projects = projectFolders(context);
  const outsideHome = projects.filter((folder) => folder !== host.home);

  const addRoot = (path: string, scope: Scope) => builder.add(builder.root(path, scope).sort(byName));

  for (const folder of [".github", ".agents", ".claude"])
    for (const project of folder === ".claude" ? outsideHome : projects)
      addRoot(join(project, folder, "skills"), project === host.home ? "user" : "project");
  for (const folder of [copilotHome(context), join(host.home, ".agents")]) addRoot(join(folder, "skills"), "user");

  const plugins = copilotPlugins(context);
  const enabled: Entry[] = [];
  for (const { plugin, skillFolders } of plugins) {
    const entries = skillFolders
      .flatMap((folder) => builder.pluginRoot(folder, plugin, { ...walk, rootIsSkill: true }))
      .sort(byName);
    builder.addPlugin(plugin, entries);
    if (plugin.enabled) enabled.push(...entries);
  }
  // A plugin's skill takes the plugin's name as a prefix only where another plugin has a skill of the same name.
  for (const entry of [...groupBy(enabled, ({ name }) => [name]).values()].filter((clash) => clash.length > 1).flat())
    entry.name = `${plugins.find(({ plugin }) => plugin.id === entry.plugin)?.name}:${entry.name}`;
  for (const folder of customFolders(context, settings)) addRoot(folder, "user");

  for (const project of outsideHome) builder.add(commands(builder, join(project, ".claude"), { scope: "project" }));
  for (const { plugin } of plugins.filter(({ plugin }) => plugin.enabled))
    builder.add(commands(builder, plugin.path, { scope: "plugin", plugin: plugin.id }));

  shadowLater(builder.inventory.entries, "name", builder.inventory.plugins);
  applySwitch(settings, builder.inventory.entries);
  return builder.inventory;
}

/** Claude Code's command files are listed too. */
function commands(builder: InventoryBuilder, base: string, origin: Pick<Entry, "scope" | "plugin">): Entry[] {
  const { reader } = builder.context;
  return reader.list(join(base, "commands")).flatMap(({ name }) => {
    if (!name.endsWith(".md")) return [];
    const path = join(base, "commands", name);
    const file = { path, realPath: reader.realPath(path) };
    const entry = builder.entry(file, origin, (command) => readSkill({ ...command, folder: basename(name, ".md") }));
    return { ...entry, kind: "command" as const };
  });
}

function byName(a: Entry, b: Entry): number {
  return byCodeUnits(a.name, b.name);
}

const MAX_BYTES = 1024 * 1024;
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
/** One value of another type drops the skill. */
const TYPES: Record<string, (value: unknown) => boolean> = {
  "argument-hint": (value) => isText(value) || value === null,
  "allowed-tools": (value) => [value].flat().every(isText),
  "user-invocable": isFlag,
  "disable-model-invocation": isFlag,
};

function readSkill(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, DELIMITER_LINES);
  const parsed = frontMatter && fieldsOf(frontMatter, REFUSED_BY_LIBYAML);
  const fields = parsed ?? {};
  const name = (stringField(fields.name) ?? file.folder).trim().replaceAll(" ", "-");
  // The line break before the closing `---` is not part of a block that ends there.
  const isLast = Object.keys(fields).at(-1) === "description";
  const description = stringField(fields.description)?.replace(/\n$/, isLast ? "" : "\n");
  const mistyped = (key: string, isValid: (value: unknown) => boolean) =>
    fields[key] !== undefined && !isValid(fields[key]);
  const wrongKey = Object.entries(TYPES).find(([key, isValid]) => mistyped(key, isValid))?.[0];
  const faults = faultsAmong({
    "file-size": file.document.bytes > MAX_BYTES,
    "front-matter": !frontMatter,
    yaml: frontMatter && !parsed,
    "name-missing": mistyped("name", isText) || name === "",
    "name-format": name !== "" && !/^[a-zA-Z0-9][\w.:-]*$/.test(name),
    "name-length": name.length > MAX_NAME,
    "description-missing": mistyped("description", isText),
    "description-length": (description ?? "").length > MAX_DESCRIPTION,
    "key-type": wrongKey !== undefined,
  });
  return {
    name,
    description: description ?? (parsed ? openingLines(file.text()) : ""),
    faults,
    ...(wrongKey ? { wrongKey } : {}),
    loads: faults.length === 0,
    manual: fields["disable-model-invocation"] === true,
  };
}

/** The body's first three lines, headings aside, stand in for a description. */
function openingLines(text: string): string {
  const lines = text.slice(splitFrontMatter(text).bodyStart).match(/^[ \t]*[^#\s].*/gm) ?? [];
  return lines
    .slice(0, 3)
    .map((line) => line.trim())
    .join(" ")
    .slice(0, MAX_DESCRIPTION);
}
