// This follows the loader in `@cursor/sdk`, against which `test/clients/cursor.test.ts` checks it.

import { join } from "node:path";
import type { WalkRules } from "../../skills/walk";
import { extractFrontMatter, GRAY_MATTER } from "../common/agent-yaml";
import { demote, InventoryBuilder, isHidden, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/parsed-skill";
import { sortedByLocale } from "../common/rows";
import type { Entry, Inventory, ScanContext, Scope, SkillRules } from "../listing";
import { isLoaded, SHADOWED, UNREADABLE } from "../visibility";
import { cursorHome } from "./agent";
import { copyKey, FOLDERS, inListingOrder } from "./order";
import { cursorPlugins } from "./plugins";

const SKIPPED_FOLDERS = ["node_modules", "__pycache__", "dist", "build"];
const walk: WalkRules = {
  depth: 10,
  nested: true,
  rootIsSkill: true,
  skipFolder: (name) => isHidden(name) || SKIPPED_FOLDERS.includes(name),
};
export const rules: SkillRules = { walk, read };

const CODEX_BUILT_INS = ["imagegen", "openai-docs", "plugin-creator", "skill-creator", "skill-installer"];
const MAX_DESCRIPTION = 1536;

export function inventory(context: ScanContext): Inventory {
  const { home, cwd, otherProjects = [] } = context.host;
  const builder = new InventoryBuilder(context, rules);
  const addRoot = (path: string, scope: Scope) => {
    const entries = sortedByLocale(builder.root(path, scope), (entry) => entry.path);
    for (const entry of path.endsWith(join(".codex", "skills")) ? entries : [])
      if (CODEX_BUILT_INS.includes(entry.name)) demote(entry, UNREADABLE, "Cursor takes it for a built-in of Codex");
    builder.add(entries);
  };
  for (const base of [cwd, ...otherProjects, home])
    for (const folder of FOLDERS) addRoot(join(base, folder, "skills"), base === home ? "user" : "project");
  addRoot(join(cursorHome(context), "skills-cursor"), "builtin");
  const { entries } = builder.inventory;
  shadowLater(entries, "realPath");

  for (const { plugin, skillFolders } of cursorPlugins(context)) {
    const found = skillFolders.flatMap(({ path, depth }) =>
      builder.pluginRoot(path, plugin, { depth, nested: false, rootIsSkill: true }, readInPlugin),
    );
    builder.addPlugin(plugin, found);
  }
  shadowCopies(entries);
  return { ...builder.inventory, entries: inListingOrder(entries, builder.inventory) };
}

function shadowCopies(entries: readonly Entry[]): void {
  const winners = new Map<string, Entry>();
  for (const entry of entries.filter(
    (each) => isLoaded(each) && each.reason !== "dormant" && each.disabledBy !== "plugin",
  )) {
    const key = copyKey(entry);
    const winner = winners.get(key);
    if (winner) demote(entry, SHADOWED, `${winner.path} has the same folder name`);
    else winners.set(key, entry);
  }
}

/** The folder names a skill. One whose description cannot be read still loads, with its path alone. */
function read(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, GRAY_MATTER);
  const fields = frontMatter?.fields;
  const description = stringField(fields?.description)?.slice(0, MAX_DESCRIPTION) ?? "";
  return {
    name: file.folder,
    description,
    faults: faultsAmong({
      "front-matter": !frontMatter,
      yaml: frontMatter && !fields,
      "description-missing": fields && !description,
    }),
    loads: true,
    manual: fields?.["disable-model-invocation"] === true,
    ...(fields?.alwaysApply === true
      ? { dormant: "alwaysApply makes it a rule, which is sent whole and not listed" }
      : {}),
  };
}

function readInPlugin(file: SkillFile): ParsedSkill {
  const skill = read(file);
  return { ...skill, loads: !skill.faults.includes("yaml") };
}
