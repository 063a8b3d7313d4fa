import { isAbsolute, join } from "node:path";
import { isYes, textField } from "../../skills/document";
import { foldersUpward, type WalkRules } from "../../skills/walk";
import { expandPath } from "../../store/host";
import type { AgentContext } from "../agent";
import { type Element, elementListing, overflowToNames } from "../common/element-listing";
import { faultsAmong, type Reading, type SkillFile } from "../common/reading";
import { isListed } from "../common/rows";
import { lastValueAt, tableAt } from "../common/settings";
import { demote, Survey, shadowLater } from "../common/survey";
import { copilotPlugins } from "../copilot/plugins";
import type { Entry, Inventory, ListingAdapter, Renderer, ScanContext } from "../listing";
import { readVscodeSettings } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
const FOLDERS = [".github", ".agents", ".claude", "~/.copilot", "~/.agents", "~/.claude"].map(
  (base) => `${base}/skills`,
);
/** Characters of whole entries, once the skill tool is on. */
const BUDGET = 15_000;
const ESTIMATE =
  "An estimate from VS Code's documentation. Skills that extensions bring or its menu disables are not seen.";

export const listing: ListingAdapter = { walk, read, inventory, renderer };

function read({ document, folder }: SkillFile): Reading {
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

function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const survey = new Survey(context, listing);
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
    for (const entry of entries) demote(entry, "off", "chat.useAgentSkills is false");
  return survey.inventory;
}

function renderer(context: AgentContext): Renderer {
  const hasBudget = lastValueAt(readVscodeSettings(context), "github.copilot.chat.skillTool.enabled") === true;
  return (entries) => {
    const elements = entries.filter(isListed).map(toElement);
    if (!hasBudget) return elementListing(entries, elements, { estimate: ESTIMATE });
    const text = overflowToNames(elements, BUDGET);
    return elementListing(entries, elements, { text, estimate: ESTIMATE, budget: { characters: BUDGET } });
  };
}

function toElement(entry: Entry): Element {
  const values = `<name>${entry.name}</name>\n<description>${entry.description}</description>\n<file>${entry.path}</file>`;
  return { entry, text: `<skill>\n${values}\n</skill>` };
}
