import { basename, join } from "node:path";
import { foldersUpward, MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { expandPath } from "../../store/host";
import type { AgentContext } from "../agent";
import {
  type Element,
  elementListing,
  escapeXml,
  overflowToNames,
  unreplacedBuiltIns,
} from "../common/element-listing";
import { byCodeUnits, inDiscoveryOrder } from "../common/order";
import { isListed, sum } from "../common/rows";
import { positive, type Settings, stringsAt } from "../common/settings";
import { demote, isHidden, Survey, shadowLater } from "../common/survey";
import type { Entry, Inventory, ListingAdapter, Renderer, ScanContext, Scope } from "../listing";
import { copilotHome } from "./home";
import { copilotPlugins } from "./plugins";
import { readSkill } from "./reading";
import { readCopilotSettings } from "./settings";

const walk: WalkRules = { depth: MAX_DEPTH, nested: false, skipFolder: isHidden };
/** Description lengths in version 1.0.102. */
const BUILT_INS = { "customize-cloud-agent": 329, "github-pr-media": 216 };
const DEFAULT_BUDGET = 15_000;

export const listing: ListingAdapter = { walk, read: readSkill, inventory, renderer };

function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const survey = new Survey(context, listing);
  const settings = readCopilotSettings(context);
  const projects = foldersUpward(reader, host.cwd).folders.filter((folder) => folder !== host.home);

  const addRoot = (path: string, scope: Scope) => survey.add(survey.root(path, scope).sort(byName));

  for (const folder of [".github", ".agents", ".claude"])
    for (const project of projects) addRoot(join(project, folder, "skills"), "project");
  for (const folder of [copilotHome(context), join(host.home, ".agents")]) addRoot(join(folder, "skills"), "user");

  const plugins = copilotPlugins(context);
  const names = new Map<string, Entry[]>();
  for (const { plugin, skillFolders } of plugins) {
    const entries = skillFolders
      .flatMap((folder) => survey.pluginRoot(folder, plugin, { ...walk, rootIsSkill: true }))
      .sort(byName);
    survey.addPlugin(plugin, entries);
    for (const entry of plugin.enabled ? entries : []) names.set(entry.name, [...(names.get(entry.name) ?? []), entry]);
  }
  // A plugin's skill takes the plugin's name as a prefix only where another plugin has a skill of the same name.
  for (const entry of [...names.values()].filter((clash) => clash.length > 1).flat())
    entry.name = `${plugins.find(({ plugin }) => plugin.id === entry.plugin)?.name}:${entry.name}`;
  for (const folder of customFolders(context, settings)) addRoot(folder, "user");

  for (const project of projects) survey.add(commands(survey, join(project, ".claude"), { scope: "project" }));
  for (const { plugin } of plugins.filter(({ plugin }) => plugin.enabled))
    survey.add(commands(survey, plugin.path, { scope: "plugin", plugin: plugin.id }));

  shadowLater(survey.inventory.entries, "name", survey.inventory.plugins);
  applySwitch(settings, survey.inventory.entries);
  return survey.inventory;
}

function renderer(context: AgentContext, inventory: Inventory): Renderer {
  const settings = readCopilotSettings(context);
  const characters = positive(context.reader.variable("SKILL_CHAR_BUDGET")) ?? DEFAULT_BUDGET;
  const custom = customFolders(context, settings);
  const toElement = (entry: Entry): Element => ({
    entry,
    text: [
      "<skill>",
      `  <name>${escapeXml(entry.name)}</name>`,
      `  <description>${entry.path ? escapeXml(entry.description) : entry.description}</description>`,
      `  <location>${custom.some((folder) => entry.path.startsWith(folder)) ? "custom" : entry.scope}</location>`,
      "</skill>",
    ].join("\n"),
  });

  return (entries) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, entries);
    applySwitch(settings, builtIns);
    const ordered = [...inDiscoveryOrder(entries, inventory), ...builtIns].filter(isListed);
    const elements = ["skill", "command"].flatMap((kind) => ordered.filter((one) => one.kind === kind)).map(toElement);
    const advice = `SKILL_CHAR_BUDGET=${sum(elements, ({ text }) => text.length + 1)}`;
    return elementListing([...entries, ...builtIns], elements, {
      text: overflowToNames(elements, characters),
      budget: { characters, advice },
    });
  };
}

/** The folders that `copilot skill add` recorded, and those in the environment. */
function customFolders({ host, reader }: AgentContext, settings: Settings): string[] {
  const typed = [
    ...stringsAt(settings, "skillDirectories"),
    ...(reader.variable("COPILOT_SKILLS_DIRS")?.split(",") ?? []),
  ];
  return typed.filter((path) => path.trim()).map((path) => expandPath(host, path.trim()));
}

/** Claude Code's command files are listed too. */
function commands(survey: Survey, base: string, origin: Pick<Entry, "scope" | "plugin">): Entry[] {
  const { reader } = survey.context;
  return reader.list(join(base, "commands")).flatMap(({ name }) => {
    if (!name.endsWith(".md")) return [];
    const path = join(base, "commands", name);
    const file = { path, realPath: reader.realPath(path) };
    const entry = survey.entry(file, origin, (command) => readSkill({ ...command, folder: basename(name, ".md") }));
    return { ...entry, kind: "command" as const };
  });
}

function applySwitch(settings: Settings, entries: Entry[]): void {
  const disabled = new Set(stringsAt(settings, "disabledSkills"));
  for (const entry of entries) if (disabled.has(entry.name)) demote(entry, "off", "disabledSkills names it");
}

function byName(a: Entry, b: Entry): number {
  return byCodeUnits(a.name, b.name);
}
