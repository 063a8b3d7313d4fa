import { textField } from "../../skills/document";
import type { Fields } from "../../skills/front-matter";
import { fieldsOf, frameOf, REFUSED_BY_STRICT_YAML, writtenValue } from "../common/agent-yaml";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/reading";

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---(?:\r?\n|$)/s;
/** A value of another type drops the skill. */
const TYPES: Record<string, (value: unknown) => boolean> = {
  allowedTools: Array.isArray,
  paths: Array.isArray,
  model: (value) => typeof value === "string",
};

export function readSkill(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, FRONT_MATTER);
  const fields = frame ? (fieldsOf(frame, REFUSED_BY_STRICT_YAML) ?? readByLine(frame.yaml)) : {};
  const name = textField(fields.name) ?? "";
  const description = [fields.description].flat().map(textField).join(",");
  const wrongKey = Object.entries(TYPES).find(
    ([key, holds]) => (fields[key] ?? null) !== null && !holds(fields[key]),
  )?.[0];
  const faults = faultsAmong({
    "front-matter": !frame,
    "name-missing": frame && !name,
    "name-format": !/^[\p{L}\p{N}_:.-]*$/u.test(name),
    "description-missing": frame && !description,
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
