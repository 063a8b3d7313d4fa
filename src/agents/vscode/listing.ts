import { isAbsolute, join } from "node:path";
import { isYes, type SkillDocument, textField } from "../../skills/document";
import { foldersUpward, type WalkRules } from "../../skills/walk";
import { expandPath } from "../../store/host";
import type { AgentContext } from "../agent";
import { countThatFit, type Element, elementListing } from "../common/element-listing";
import { faultsAmong, hasFrontMatter, type Reading } from "../common/reading";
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
/** With the skill tool on: characters of whole entries, and then of bare names. */
const BUDGET = { described: 15_000, named: 5000 };
const ESTIMATE =
  "An estimate from VS Code's documentation. Skills that extensions bring or its menu disables are not seen.";

export const listing: ListingAdapter = { walk, read, inventory, renderer };

function read(document: SkillDocument, folder: string): Reading {
  const framed = hasFrontMatter(document);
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
    let room = BUDGET.named;
    for (const element of elements.slice(countThatFit(elements, BUDGET.described))) {
      room -= `${element.entry.name}, `.length;
      element.reduced = room >= 0 ? { shown: "name", text: `${element.entry.name},` } : { shown: "absent", text: "" };
    }
    const text = elements.flatMap((element) => (element.reduced?.text ?? element.text) || []).join("\n");
    return elementListing(entries, elements, { text, estimate: ESTIMATE, budget: { characters: BUDGET.described } });
  };
}

function toElement(entry: Entry): Element {
  const values = `<name>${entry.name}</name>\n<description>${entry.description}</description>\n<file>${entry.path}</file>`;
  return { entry, text: `<skill>\n${values}\n</skill>` };
}
