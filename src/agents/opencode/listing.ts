import { join } from "node:path";
import { foldersUpward, MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { expandPath } from "../../store/host";
import type { AgentContext } from "../agent";
import { elementListing, escapeXml, locatedElements, unreplacedBuiltIns } from "../common/element-listing";
import { byLocale } from "../common/order";
import { type Settings, stringsAt, tableAt, valueAt } from "../common/settings";
import { demote, isHidden, Survey, shadowLater } from "../common/survey";
import { matchesWildcard } from "../common/wildcard";
import type { Entry, Inventory, ListingAdapter, Renderer, ScanContext } from "../listing";
import { opencodeHome } from "./home";
import { readSkill } from "./reading";
import { opencodeFolders, readOpencodeSettings } from "./settings";

const walk: WalkRules = { depth: MAX_DEPTH, nested: true, rootIsSkill: true, skipFolder: isHidden };
/** Description lengths in version 1.18.33. */
const BUILT_INS = { "customize-opencode": 386 };

export const listing: ListingAdapter = { walk, read: readSkill, inventory, renderer };

function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const survey = new Survey(context, listing);
  const settings = readOpencodeSettings(context);
  const isSet = (name: string) => /^(1|true)$/i.test(reader.variable(`OPENCODE_DISABLE_${name}`) ?? "");
  const skipsClaude = isSet("CLAUDE_CODE") || isSet("CLAUDE_CODE_SKILLS");
  const external = isSet("EXTERNAL_SKILLS") ? [] : skipsClaude ? [".agents"] : [".claude", ".agents"];

  for (const base of [host.home, ...foldersUpward(reader, host.cwd).folders])
    for (const folder of external)
      survey.add(survey.root(join(base, folder, "skills"), base === host.home ? "user" : "project"));
  for (const { path, scope } of [{ path: opencodeHome(context), scope: "user" as const }, ...opencodeFolders(context)])
    for (const folder of ["skill", "skills"]) survey.add(survey.root(join(path, folder), scope));
  const naming = settings.findLast((file) => valueAt(file, "skills", "paths"));
  for (const path of stringsAt(naming, "skills", "paths")) survey.add(survey.root(expandPath(host, path), "user"));

  // The client reads them all at once and the last to finish wins, which is most often the last found.
  shadowLater(survey.inventory.entries.toReversed(), "name");
  applyPermissions(settings, survey.inventory.entries);
  return survey.inventory;
}

function renderer(context: AgentContext): Renderer {
  const settings = readOpencodeSettings(context);
  return (given) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, given);
    applyPermissions(settings, builtIns);
    const entries = [...given, ...builtIns];
    const sorted = entries.toSorted((a, b) => byLocale(a.name, b.name));
    return elementListing(
      entries,
      locatedElements(sorted, (entry) => escapeXml(entry.path || "<built-in>")),
    );
  };
}

/** Files merge key by key, a key keeping its first position, and the last rule that matches a name decides. */
function applyPermissions(settings: Settings[], entries: Entry[]): void {
  const asRules = (value: unknown) => (typeof value === "string" ? { "*": value } : tableAt(value));
  const tools = new Map<string, Settings>();
  for (const file of settings)
    for (const [tool, value] of Object.entries(asRules(file.permission)))
      tools.set(tool, { ...(typeof value === "string" ? {} : tools.get(tool)), ...asRules(value) });
  const rules = [...tools].flatMap(([tool, table]) => (matchesWildcard(tool, "skill") ? Object.entries(table) : []));

  // Hundreds of parked names are looked up, and only the few patterns are matched.
  const positions = new Map(rules.map(([pattern], at) => [pattern, at]));
  const wildcards = [...positions].filter(([pattern]) => pattern.includes("*"));
  for (const entry of entries) {
    const matching = wildcards.filter(([pattern]) => matchesWildcard(pattern, entry.name)).map(([, at]) => at);
    const [pattern, action] = rules[Math.max(positions.get(entry.name) ?? -1, ...matching)] ?? [];
    if (action === "deny") demote(entry, "off", `permission.skill denies "${pattern}"`);
  }
}
