import { join } from "node:path";
import { expandPath } from "../../base/host";
import type { WalkRules } from "../../skills/walk";
import { addExtensions } from "../common/extensions";
import { Survey, shadowLater } from "../common/survey";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { qwenHome } from "./home";
import { readSkill } from "./reading";
import { applySwitches, readQwenSettings, united } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
export const rules: SkillRules = { walk, read: readSkill };

export function inventory(context: ScanContext): Inventory {
  const { host } = context;
  const survey = new Survey(context, rules);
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
