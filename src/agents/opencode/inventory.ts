import { join } from "node:path";
import { expandPath } from "../../base/host";
import { foldersUpward, MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { extractFrontMatter, GRAY_MATTER, tryYaml } from "../common/agent-yaml";
import { InventoryBuilder, isHidden, shadowLater } from "../common/inventory-builder";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/parsed-skill";
import { stringsAt, valueAt } from "../common/settings";
import type { Inventory, ScanContext, SkillRules } from "../listing";
import { opencodeHome } from "./agent";
import { applyPermissions, opencodeFolders, readOpencodeSettings } from "./settings";

const walk: WalkRules = { depth: MAX_DEPTH, nested: true, rootIsSkill: true, skipFolder: isHidden };
export const rules: SkillRules = { walk, read: readSkill };

export function inventory(context: ScanContext): Inventory {
  const { host, reader } = context;
  const builder = new InventoryBuilder(context, rules);
  const settings = readOpencodeSettings(context);
  const isSet = (name: string) => /^(1|true)$/i.test(reader.variable(`OPENCODE_DISABLE_${name}`) ?? "");
  const skipsClaude = isSet("CLAUDE_CODE") || isSet("CLAUDE_CODE_SKILLS");
  const external = isSet("EXTERNAL_SKILLS") ? [] : skipsClaude ? [".agents"] : [".claude", ".agents"];

  for (const base of [host.home, ...foldersUpward(reader, host.cwd).folders])
    for (const folder of external)
      builder.add(builder.root(join(base, folder, "skills"), base === host.home ? "user" : "project"));
  for (const { path, scope } of [{ path: opencodeHome(context), scope: "user" as const }, ...opencodeFolders(context)])
    for (const folder of ["skill", "skills"]) builder.add(builder.root(join(path, folder), scope));
  const naming = settings.findLast((file) => valueAt(file, "skills", "paths"));
  for (const path of stringsAt(naming, "skills", "paths")) builder.add(builder.root(expandPath(host, path), "user"));

  // The client reads them all at once and the last to finish wins, which is most often the last found.
  shadowLater(builder.inventory.entries.toReversed(), "name");
  applyPermissions(settings, builder.inventory.entries);
  return builder.inventory;
}

/** An unquoted value with a colon is read again as a block. */
const VALUE_WITH_COLON = /^([a-zA-Z_]\w*)[ \t]*:[ \t]*([^"'\s][^:\n]*:.*)/gm;

function readSkill(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, GRAY_MATTER);
  const fields =
    frontMatter && (frontMatter.fields ?? tryYaml(frontMatter.yaml.replace(VALUE_WITH_COLON, "$1: |-\n  $2")));
  const readable = fields !== undefined;
  const name = stringField(fields?.name);
  const description = stringField(fields?.description);
  return {
    name: name ?? "",
    description: description ?? "",
    faults: faultsAmong({
      "front-matter": !frontMatter,
      yaml: frontMatter && !fields,
      "name-missing": readable && name === undefined,
      "description-missing": readable && description === undefined,
    }),
    // A description may be absent, but one that is there must be text.
    loads: readable && name !== undefined && fields.description === description,
    ...(description === undefined ? { dormant: "it is listed only with a description" } : {}),
  };
}
