import { delimiter, dirname, join, sep } from "node:path";
import type { WalkRules } from "../../skills/walk";
import type { AgentContext } from "../agent";
import { elementListing, locatedElements, unreplacedBuiltIns, weighByScript } from "../common/element-listing";
import { addExtensions } from "../common/extensions";
import { lastValueAt, readSettings, type Settings, stringsAt } from "../common/settings";
import { demote, isHidden, Survey, shadowLater } from "../common/survey";
import type { Entry, Inventory, ListingAdapter, Renderer, ScanContext } from "../listing";
import { geminiHome } from "./home";
import { readSkill } from "./reading";
import { readGeminiSettings } from "./settings";

const walk: WalkRules = {
  depth: 1,
  nested: true,
  rootIsSkill: true,
  skipFolder: (name) => isHidden(name) || name === "node_modules",
};
/** Description lengths in version 0.61.0. */
const BUILT_INS = { "skill-creator": 230, "antigravity-support": 273 };
const USUAL_BUNDLE = "/usr/local/lib/node_modules/@google/gemini-cli/bundle";

export const listing: ListingAdapter = { walk, read: readSkill, inventory, renderer };

function inventory(context: ScanContext): Inventory {
  const survey = new Survey(context, listing);
  const home = geminiHome(context);
  addExtensions(survey, join(home, "extensions"), "gemini");
  for (const [base, scope] of [
    [dirname(home), "user"],
    [context.host.cwd, "project"],
  ] as const)
    for (const folder of [".gemini", ".agents"]) survey.add(survey.root(join(base, folder, "skills"), scope).reverse());

  const { entries, plugins } = survey.inventory;
  const distrusted = isDistrusted(context) ? entries.filter((entry) => entry.scope === "project") : [];
  for (const entry of distrusted) demote(entry, "dormant", "this folder is marked as not trusted");
  shadowLater(entries.filter((entry) => entry.status !== "dormant").reverse(), "name", plugins);
  applySwitches(readGeminiSettings(context), entries);
  return survey.inventory;
}

function renderer(context: AgentContext): Renderer {
  const settings = readGeminiSettings(context);
  const bundle = installedBundle(context);
  const location = (entry: Entry) => entry.path || join(bundle, "builtin", entry.name, "SKILL.md");
  return (entries) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, entries);
    applySwitches(settings, builtIns);
    return elementListing([...entries, ...builtIns], locatedElements([...builtIns, ...entries], location), {
      tokensOf,
    });
  };
}

function applySwitches(settings: Settings[], entries: Entry[]): void {
  const disabled = new Set(settings.flatMap((file) => stringsAt(file, "skills", "disabled")).map(lowerCase));
  const allOff = lastValueAt(settings, "skills", "enabled") === false;
  for (const entry of entries) {
    if (disabled.has(lowerCase(entry.name))) demote(entry, "off", "skills.disabled names it");
    if (allOff) demote(entry, "off", "skills.enabled is false");
  }
}

/** A folder without a rule counts as trusted: the client asks about it before it sends anything. */
function isDistrusted(context: AgentContext): boolean {
  if (context.reader.variable("GEMINI_CLI_TRUST_WORKSPACE") === "true") return false;
  const rules = Object.entries(readSettings(context, join(geminiHome(context), "trustedFolders.json"), JSON.parse))
    .filter(([path, rule]) => (context.host.cwd + sep).startsWith(join(path, rule === "TRUST_PARENT" ? ".." : "", sep)))
    .sort(([a], [b]) => b.length - a.length);
  return rules[0]?.[1] === "DO_NOT_TRUST";
}

/** The built-ins' entries spell out where the client is installed. */
function installedBundle({ reader }: AgentContext): string {
  const programs = (reader.variable("PATH") ?? "").split(delimiter).map((folder) => join(folder, "gemini"));
  const program = programs.find((path) => reader.exists(path));
  return program && reader.realPath(program).endsWith(".js") ? dirname(reader.realPath(program)) : USUAL_BUNDLE;
}

/** The client's own estimate. */
function tokensOf(text: string): number {
  return Math.floor(weighByScript(text, 0.33, 1.5));
}

function lowerCase(name: string): string {
  return name.toLowerCase();
}
