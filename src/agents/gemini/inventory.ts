import { dirname, join, sep } from "node:path";
import type { WalkRules } from "../../skills/walk";
import { extractFrontMatter } from "../common/agent-yaml";
import { addExtensions } from "../common/extensions";
import { demote, InventoryBuilder, isHidden, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/parsed-skill";
import { readSettings } from "../common/settings";
import type { AgentContext } from "../context";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { DORMANT } from "../visibility";
import { geminiHome } from "./agent";
import { applySwitches, readGeminiSettings } from "./settings";

const walk: WalkRules = {
  depth: 1,
  nested: true,
  rootIsSkill: true,
  skipFolder: (name) => isHidden(name) || name === "node_modules",
};
export const rules: SkillRules = { walk, read: readSkill };

export function inventory(context: ScanContext): Inventory {
  const builder = new InventoryBuilder(context, rules);
  const home = geminiHome(context);
  addExtensions(builder, join(home, "extensions"), "gemini");
  for (const [base, scope] of [
    [dirname(home), "user"],
    [context.host.cwd, "project"],
  ] as const)
    for (const folder of [".gemini", ".agents"])
      builder.add(builder.root(join(base, folder, "skills"), scope).reverse());

  const { entries, plugins } = builder.inventory;
  const distrusted = isDistrusted(context) ? entries.filter((entry) => entry.scope === "project") : [];
  for (const entry of distrusted) demote(entry, DORMANT, "this folder is marked as not trusted");
  shadowLater(entries.filter((entry) => entry.reason !== "dormant").reverse(), "name", plugins);
  applySwitches(readGeminiSettings(context), entries);
  return builder.inventory;
}

/** A folder without a rule counts as trusted: the client asks about it before it sends anything. */
function isDistrusted(context: AgentContext): boolean {
  if (context.reader.variable("GEMINI_CLI_TRUST_WORKSPACE") === "true") return false;
  const rules = Object.entries(readSettings(context, join(geminiHome(context), "trustedFolders.json"), JSON.parse))
    .filter(([path, rule]) => (context.host.cwd + sep).startsWith(join(path, rule === "TRUST_PARENT" ? ".." : "", sep)))
    .sort(([a], [b]) => b.length - a.length);
  return rules[0]?.[1] === "DO_NOT_TRUST";
}

const DESCRIPTION_LINE = /^[ \t]*description[ \t]*:/i;
const FRONT_MATTER = /^---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;

function readSkill(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, FRONT_MATTER);
  const fields = frontMatter?.fields;
  const parsed = { name: stringField(fields?.name), description: stringField(fields?.description) };
  const complete = parsed.name !== undefined && parsed.description !== undefined;
  const { name, description } = complete ? parsed : readByLine(frontMatter?.yaml ?? "");
  const faults = faultsAmong({
    "front-matter": !frontMatter,
    "name-missing": frontMatter && name === undefined,
    "description-missing": frontMatter && description === undefined,
  });
  const safeName = (name ?? "").replace(/[:\\/<>*?"|]/g, "-");
  return { name: safeName, description: description ?? "", faults, loads: faults.length === 0 };
}

/**
 * When the YAML lacks a name or a description, Gemini CLI takes the last line for each key, in any letter case, without
 * its quotes.
 */
function readByLine(yaml: string): { name: string | undefined; description: string | undefined } {
  const lines = yaml.split(/\r?\n/);
  const afterColon = (line: string) => line.slice(line.indexOf(":") + 1).trim();
  const unquoted = (text: string) => text.replace(/^(["'])(.*)\1$/s, "$2");
  const nameLine = lines.findLast((line) => /^[ \t]*name[ \t]*:/i.test(line));
  const name = nameLine === undefined ? undefined : unquoted(afterColon(nameLine));
  const [first, ...rest] = lines.slice(lines.findLastIndex((line) => DESCRIPTION_LINE.test(line)));
  if (!first || !DESCRIPTION_LINE.test(first)) return { name, description: undefined };

  const indent = first.search(/\S/);
  const endsIt = (line: string) =>
    /^[ \t]*($|#|name[ \t]*:)/i.test(line) || (line.search(/\S/) <= indent && /^[ \t]*[\w-]+[ \t]*:/.test(line));
  const end = rest.findIndex(endsIt);
  const parts = [afterColon(first).replace(/^[>|][-+]?$/, ""), ...(end < 0 ? rest : rest.slice(0, end))];
  return {
    name,
    description: unquoted(
      parts
        .map((part) => part.trim())
        .filter(Boolean)
        .join(" "),
    ),
  };
}
