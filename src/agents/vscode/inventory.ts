import { isAbsolute, join } from "node:path";
import { expandPath } from "../../base/host";
import { isYes, textField } from "../../skills/document";
import { foldersUpward, type WalkRules } from "../../skills/walk";
import { faultsAmong, type ParsedSkill, type SkillFile } from "../common/reading";
import { lastValueAt, tableAt } from "../common/settings";
import { demote, Survey, shadowLater } from "../common/survey";
import { copilotPlugins } from "../copilot/plugins";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { readVscodeSettings } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
const FOLDERS = [".github", ".agents", ".claude", "~/.copilot", "~/.agents", "~/.claude"].map(
  (base) => `${base}/skills`,
);
export const rules: SkillRules = { walk, read };

function read({ document, folder }: SkillFile): ParsedSkill {
  const framed = document.form !== "missing" && /^\uFEFF?---/.test(document.head);
  const name = textField(document.fields.name) || folder;
  const description = textField(document.fields.description)?.trim() ?? "";
  const faults = faultsAmong({
    "front-matter": !framed,
    "name-format": !/^[a-z0-9-]+$/.test(name),
    "name-length": name.length > 64,
    "name-folder": name !== folder,
    "description-missing": framed && !description,
  });
  const manual = isYes(document.fields["disable-model-invocation"]);
  return { name, description, faults, loads: faults.length === 0, manual };
}

export function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const survey = new Survey(context, rules);
  const settings = readVscodeSettings(context);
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
    if (location.startsWith("~") || isAbsolute(location)) survey.add(survey.root(expandPath(host, location), "user"));
    else for (const project of projects) survey.add(survey.root(join(project, location), "project"));
  }
  for (const { plugin, skillFolders } of copilotPlugins(context)) {
    const entries = skillFolders.flatMap((folder) => survey.pluginRoot(folder, plugin));
    survey.addPlugin(plugin, entries);
  }

  const { entries, plugins } = survey.inventory;
  shadowLater(entries, "name", plugins);
  if (lastValueAt(settings, "chat.useAgentSkills") === false)
    for (const entry of entries) demote(entry, SWITCHED_OFF, "chat.useAgentSkills is false");
  return survey.inventory;
}
