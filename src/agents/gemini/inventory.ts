import { dirname, join, sep } from "node:path";
import type { WalkRules } from "../../skills/walk";
import { frameOf } from "../common/agent-yaml";
import { addExtensions } from "../common/extensions";
import { faultsAmong, hasBom, type ParsedSkill, type SkillFile, stringField } from "../common/reading";
import { readSettings } from "../common/settings";
import { demote, isHidden, Survey, shadowLater } from "../common/survey";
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
  const survey = new Survey(context, rules);
  const home = geminiHome(context);
  addExtensions(survey, join(home, "extensions"), "gemini");
  for (const [base, scope] of [
    [dirname(home), "user"],
    [context.host.cwd, "project"],
  ] as const)
    for (const folder of [".gemini", ".agents"]) survey.add(survey.root(join(base, folder, "skills"), scope).reverse());

  const { entries, plugins } = survey.inventory;
  const distrusted = isDistrusted(context) ? entries.filter((entry) => entry.scope === "project") : [];
  for (const entry of distrusted) demote(entry, DORMANT, "this folder is marked as not trusted");
  shadowLater(entries.filter((entry) => entry.reason !== "dormant").reverse(), "name", plugins);
  applySwitches(readGeminiSettings(context), entries);
  return survey.inventory;
}

/** A folder without a rule counts as trusted: the client asks about it before it sends anything. */
function isDistrusted(context: AgentContext): boolean {
  if (context.reader.variable("GEMINI_CLI_TRUST_WORKSPACE") === "true") return false;
  const rules = Object.entries(readSettings(context, join(geminiHome(context), "trustedFolders.json"), JSON.parse))
    .filter(([path, rule]) => (context.host.cwd + sep).startsWith(join(path, rule === "TRUST_PARENT" ? ".." : "", sep)))
    .sort(([a], [b]) => b.length - a.length);
  return rules[0]?.[1] === "DO_NOT_TRUST";
}

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---/s;

function readSkill(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, FRONT_MATTER);
  const fields = frame?.fields;
  const parsed = { name: stringField(fields?.name), description: stringField(fields?.description) };
  const complete = parsed.name !== undefined && parsed.description !== undefined;
  const { name, description } = complete ? parsed : readByLine(frame?.yaml ?? "");
  const faults = faultsAmong({
    bom: hasBom(file.document),
    "front-matter": !frame,
    "name-missing": frame && name === undefined,
    "description-missing": frame && description === undefined,
  });
  const safeName = (name ?? "").replace(/[:\\/<>*?"|]/g, "-");
  return { name: safeName, description: description ?? "", faults, loads: faults.length === 0 };
}

/** Where YAML gives no two strings, the last line for each key is taken as written, quotes included. */
function readByLine(yaml: string): { name: string | undefined; description: string | undefined } {
  const last = (pattern: RegExp) => [...yaml.matchAll(pattern)].at(-1)?.[1];
  return {
    name: last(/^[ \t]*name:(.*)/gm)?.trim(),
    description: last(/^[ \t]*description:(.*(?:\r?\n[ \t]+\S.*)*)/gm)
      ?.split("\n")
      .map((line) => line.trim())
      .join(" ")
      .trim(),
  };
}
