import { isAbsolute, join } from "node:path";
import { expandPath } from "../../base/host";
import { isYes, textField } from "../../skills/document";
import { foldersUpward, type WalkRules } from "../../skills/walk";
import { demote, InventoryBuilder, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile } from "../common/parsed-skill";
import { lastValueAt, type Settings, tableAt } from "../common/settings";
import { inventory as copilotInventory } from "../copilot/inventory";
import { copilotPlugins } from "../copilot/plugins";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { readVscodeSettings, usesCopilotHarness } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
/** The Local harness's rules. Those of the Copilot harness are Copilot CLI's. */
export const rules: SkillRules = { walk, read };

const FOLDERS = [".agents", ".github", ".claude", "~/.agents", "~/.copilot", "~/.claude"].map(
  (base) => `${base}/skills`,
);
const MAX_DESCRIPTION = 1024;

export function inventory(context: ScanContext): Inventory {
  const settings = readVscodeSettings(context);
  return usesCopilotHarness(settings) ? copilotInventory(context) : localInventory(context, settings);
}

/** The folder's name replaces any other, although the documentation says that such a skill fails to load. */
function read({ document, folder }: SkillFile): ParsedSkill {
  const hasFrontMatter = document.form !== "missing" && /^\uFEFF?---/.test(document.head);
  const written = hasFrontMatter ? (textField(document.fields.description)?.trim() ?? "") : "";
  const description = written.replace(/<[^<>]+>/g, "").slice(0, MAX_DESCRIPTION);
  const faults = faultsAmong({
    "front-matter": !hasFrontMatter,
    "description-missing": hasFrontMatter && !description,
  });
  const manual = isYes(document.fields["disable-model-invocation"]);
  return { name: folder, description, faults, loads: faults.length === 0, manual };
}

function localInventory(context: ScanContext, settings: Settings[]): Inventory {
  const { host, reader } = context;
  const builder = new InventoryBuilder(context, rules);
  const withParents = (folder: string) => {
    if (lastValueAt(settings, "chat.useCustomizationsInParentRepositories") !== true) return [folder];
    const { folders, inRepository } = foldersUpward(reader, folder);
    return inRepository ? folders : [folder];
  };
  const projects = [host.cwd, ...(host.otherProjects ?? [])].flatMap(withParents).filter((path) => path !== host.home);
  const locations = new Map<string, unknown>([
    ...FOLDERS.map((folder) => [folder, true] as const),
    ...settings.flatMap((file) => Object.entries(tableAt(file, "chat.agentSkillsLocations"))),
  ]);
  for (const [location, isOn] of locations) {
    if (isOn !== true) continue;
    if (location.startsWith("~") || isAbsolute(location)) builder.add(builder.root(expandPath(host, location), "user"));
    else for (const project of projects) builder.add(builder.root(join(project, location), "project"));
  }
  for (const { plugin, skillFolders } of copilotPlugins(context)) {
    const entries = skillFolders.flatMap((folder) => builder.pluginRoot(folder, plugin));
    builder.addPlugin(plugin, entries);
  }

  const { entries, plugins } = builder.inventory;
  shadowLater(entries, "name", plugins);
  if (lastValueAt(settings, "chat.useAgentSkills") === false)
    for (const entry of entries) demote(entry, SWITCHED_OFF, "chat.useAgentSkills is false");
  return builder.inventory;
}
