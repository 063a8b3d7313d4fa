import { frameOf, tryYaml } from "../common/agent-yaml";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/reading";

/** Front matter that is never closed runs to the end of the file. */
const FRONT_MATTER = /^---[ \t]*\r?\n(.*?)(?:\n---|$)/s;
/** An unquoted value with a colon is read again as a block. */
const VALUE_WITH_COLON = /^([a-zA-Z_]\w*)[ \t]*:[ \t]*([^"'\s][^:\n]*:.*)/gm;

export function readSkill(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, FRONT_MATTER);
  const fields = frame && (frame.fields ?? tryYaml(frame.yaml.replace(VALUE_WITH_COLON, "$1: |-\n  $2")));
  const readable = fields !== undefined;
  const name = stringField(fields?.name);
  const description = stringField(fields?.description);
  return {
    name: name ?? "",
    description: description ?? "",
    faults: faultsAmong({
      "front-matter": !frame,
      yaml: frame && !fields,
      "name-missing": readable && name === undefined,
      "description-missing": readable && description === undefined,
    }),
    // A description may be absent, but one that is there must be text.
    loads: readable && name !== undefined && fields.description === description,
    ...(description === undefined ? { dormant: "it is listed only with a description" } : {}),
  };
}
