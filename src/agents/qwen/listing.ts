import { join } from "node:path";
import type { WalkRules } from "../../skills/walk";
import { expandPath } from "../../store/host";
import type { AgentContext } from "../agent";
import { type Element, elementListing, escapeXml, unreplacedBuiltIns, weighByScript } from "../common/element-listing";
import { addExtensions } from "../common/extensions";
import { byLocale } from "../common/order";
import { isListed, sum } from "../common/rows";
import { type Settings, stringsAt } from "../common/settings";
import { demote, Survey, shadowLater } from "../common/survey";
import type { Entry, Inventory, ListingAdapter, Renderer, ScanContext, Scope } from "../listing";
import { qwenHome } from "./home";
import { readSkill } from "./reading";
import { readQwenSettings } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
/** Description lengths in version 0.24.4. */
const BUILT_INS = {
  batch: 202,
  "browser-use": 98,
  "computer-use": 170,
  dataviz: 273,
  "extension-creator": 425,
  "goal-draft": 514,
  loop: 248,
  "new-app": 295,
  "qc-helper": 333,
  review: 676,
  simplify: 297,
  stuck: 223,
  "workflow-authoring": 293,
  "workflow-creator": 219,
};
/** Past this, descriptions shrink to their first line. Nothing else is cut, so it is no budget. */
const TRIMMED_FROM = 8000;
const LEVELS: Record<Scope, string> = {
  project: "project",
  user: "user",
  admin: "user",
  plugin: "extension",
  builtin: "bundled",
};

export const listing: ListingAdapter = { walk, read: readSkill, inventory, renderer };

function inventory(context: ScanContext): Inventory {
  const { host } = context;
  const survey = new Survey(context, listing);
  const settings = readQwenSettings(context);
  if (host.cwd !== host.home)
    for (const folder of [".qwen", ".agents"]) survey.add(survey.root(join(host.cwd, folder, "skills"), "project"));
  const userFolders = [join(qwenHome(context), "skills"), join(host.home, ".agents", "skills")];
  for (const folder of [...userFolders, ...united(settings, "directories")])
    survey.add(survey.root(expandPath(host, folder), "user"));
  for (const entry of addExtensions(survey, join(qwenHome(context), "extensions"), "qwen"))
    Object.assign(entry, { name: `${entry.plugin}:${entry.name}`, alias: entry.name });

  shadowLater(survey.inventory.entries, "name", survey.inventory.plugins);
  applySwitches(settings, survey.inventory.entries);
  return survey.inventory;
}

function renderer(context: AgentContext): Renderer {
  const settings = readQwenSettings(context);
  return (given) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, given);
    applySwitches(settings, builtIns);
    const entries = [...given, ...builtIns];
    const elements = entries
      .filter(isListed)
      .sort((a, b) => byLocale(a.name, b.name))
      .map((entry): Element => {
        const whole = entry.whenToUse ? `${entry.description} \u2014 ${entry.whenToUse}` : entry.description;
        return { entry, text: elementText(entry, whole) };
      });
    if (sum(elements, ({ text }) => text.length + 1) - 1 > TRIMMED_FROM) elements.forEach(trim);
    return elementListing(entries, elements, { tokensOf: (text) => Math.ceil(weighByScript(text, 0.25, 1.5)) });
  };
}

function trim(element: Element): void {
  const { entry } = element;
  const firstLine = (entry.description.split("\n", 1)[0] ?? "").trim();
  if (firstLine === entry.description && !entry.whenToUse) return;
  const text = elementText(entry, firstLine);
  if (entry.whenToUse || firstLine !== entry.description.trim()) element.reduced = { shown: "cut", text };
  else element.text = text;
}

function elementText({ name, scope }: Entry, description: string): string {
  const values = { name, description: `${description} (${LEVELS[scope]})`, location: LEVELS[scope] };
  const tags = Object.entries(values).map(([tag, value]) => `<${tag}>\n${escapeXml(value)}\n</${tag}>`);
  return ["<skill>", ...tags, "</skill>"].join("\n");
}

function applySwitches(settings: Settings[], entries: Entry[]): void {
  const namesIn = (key: string) => new Set(united(settings, key).map((name) => name.trim().toLowerCase()));
  const [disabled, offByDefault, enabled] = [namesIn("disabled"), namesIn("defaultDisabled"), namesIn("enabled")];
  const levels = namesIn("disabledLevels");
  for (const entry of entries) {
    const isIn = (names: Set<string>) =>
      [entry.name, entry.alias].some((name) => name && names.has(name.toLowerCase()));
    if (isIn(disabled)) demote(entry, "off", "skills.disabled names it");
    if (isIn(offByDefault) && !isIn(enabled)) demote(entry, "off", "skills.defaultDisabled names it");
    if (levels.has(LEVELS[entry.scope])) demote(entry, "off", "skills.disabledLevels names its level");
  }
}

function united(settings: Settings[], key: string): string[] {
  return settings.flatMap((file) => stringsAt(file, "skills", key));
}
