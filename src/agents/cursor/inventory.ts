import { join } from "node:path";
import { isYes, textField } from "../../skills/document";
import { MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { frameOf, RULE_LINES } from "../common/agent-yaml";
import { faultsAmong, type ParsedSkill, type SkillFile } from "../common/reading";
import { isHidden, Survey, shadowLater } from "../common/survey";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { cursorHome } from "./agent";

const walk: WalkRules = {
  depth: MAX_DEPTH,
  nested: true,
  skipFolder: (name) => isHidden(name) || name === "node_modules",
};
const FOLDERS = [".cursor", ".agents", ".claude", ".codex"];
export const rules: SkillRules = { walk, read, listsNamesakes: true };

/** A skill whose description cannot be read still loads, with its path alone. */
function read(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, RULE_LINES);
  const fields = frame?.fields;
  const description = textField(fields?.description)?.trim() ?? "";
  return {
    name: textField(fields?.name) || file.folder,
    description,
    faults: faultsAmong({
      "front-matter": !frame,
      yaml: frame && !fields,
      "description-missing": fields && !description,
    }),
    loads: true,
    manual: isYes(fields?.["disable-model-invocation"]),
  };
}

export function inventory(context: ScanContext): Inventory {
  const { home, cwd, otherProjects = [] } = context.host;
  const survey = new Survey(context, rules);
  for (const base of [cwd, ...otherProjects, home])
    for (const folder of FOLDERS)
      survey.add(survey.root(join(base, folder, "skills"), base === home ? "user" : "project"));
  survey.add(survey.root(join(cursorHome(context), "skills-cursor"), "builtin"));
  // Entries go by path, and no precedence among equal names is documented.
  shadowLater(survey.inventory.entries, "realPath");
  return survey.inventory;
}
