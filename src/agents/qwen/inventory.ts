import { join } from "node:path";
import { expandPath } from "../../base/host";
import { textField } from "../../skills/document";
import type { Fields } from "../../skills/front-matter";
import type { WalkRules } from "../../skills/walk";
import { extractFrontMatter, fieldsOf, REFUSED_BY_STRICT_YAML, writtenValue } from "../common/agent-yaml";
import { addExtensions } from "../common/extensions";
import { InventoryBuilder, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/parsed-skill";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { qwenHome } from "./agent";
import { applySwitches, readQwenSettings, skillsSetting } from "./settings";

const walk: WalkRules = { depth: 1, nested: false };
export const rules: SkillRules = { walk, read: readSkill };

export function inventory(context: ScanContext): Inventory {
  const { host } = context;
  const builder = new InventoryBuilder(context, rules);
  const settings = readQwenSettings(context);
  if (host.cwd !== host.home)
    for (const folder of [".qwen", ".agents"]) builder.add(builder.root(join(host.cwd, folder, "skills"), "project"));
  const userFolders = [join(qwenHome(context), "skills"), join(host.home, ".agents", "skills")];
  for (const folder of [...userFolders, ...skillsSetting(settings, "directories")])
    builder.add(builder.root(expandPath(host, folder), "user"));
  for (const entry of addExtensions(builder, join(qwenHome(context), "extensions"), "qwen"))
    Object.assign(entry, { name: `${entry.plugin}:${entry.name}`, alias: entry.name });

  shadowLater(builder.inventory.entries, "name", builder.inventory.plugins);
  applySwitches(settings, builder.inventory.entries);
  return builder.inventory;
}

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---(?:\r?\n|$)/s;
/** A value of another type drops the skill. */
const TYPES: Record<string, (value: unknown) => boolean> = {
  allowedTools: Array.isArray,
  paths: Array.isArray,
  model: (value) => typeof value === "string",
};

function readSkill(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, FRONT_MATTER);
  const fields = frontMatter ? (fieldsOf(frontMatter, REFUSED_BY_STRICT_YAML) ?? readByLine(frontMatter.yaml)) : {};
  const name = textField(fields.name) ?? "";
  const description = [fields.description].flat().map(textField).join(",");
  const wrongKey = Object.entries(TYPES).find(
    ([key, isValid]) => (fields[key] ?? null) !== null && !isValid(fields[key]),
  )?.[0];
  const faults = faultsAmong({
    "front-matter": !frontMatter,
    "name-missing": frontMatter && !name,
    "name-format": !/^[\p{L}\p{N}_:.-]*$/u.test(name),
    "description-missing": frontMatter && !description,
    "key-type": wrongKey !== undefined,
  });
  const waits = Array.isArray(fields.paths) && fields.paths.length > 0;
  return {
    name,
    description,
    whenToUse: stringField(fields.when_to_use),
    faults,
    ...(wrongKey ? { wrongKey } : {}),
    loads: faults.length === 0,
    manual: textField(fields["disable-model-invocation"]) === "true",
    ...(waits ? { dormant: "it waits until a file that matches its paths is touched" } : {}),
  };
}

/** Where the YAML is invalid, a value is the rest of its key's line. */
function readByLine(yaml: string): Fields {
  const keys = ["name", "description", "when_to_use", "disable-model-invocation", ...Object.keys(TYPES)];
  return Object.fromEntries(keys.map((key) => [key, writtenValue(yaml, key)?.replace(/^"(.*)"$/, "$1") || undefined]));
}
