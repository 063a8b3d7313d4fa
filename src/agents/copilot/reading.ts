import { splitFrontMatter } from "../../skills/front-matter";
import { fieldsOf, frameOf, REFUSED_BY_LIBYAML, RULE_LINES } from "../common/agent-yaml";
import { faultsAmong, type ParsedSkill, type SkillFile, stringField } from "../common/reading";

const MAX_BYTES = 1024 * 1024;
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
/** One value of another type drops the skill. */
const TYPES: Record<string, (value: unknown) => boolean> = {
  "argument-hint": (value) => isText(value) || value === null,
  "allowed-tools": (value) => [value].flat().every(isText),
  "user-invocable": isFlag,
  "disable-model-invocation": isFlag,
};

export function readSkill(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, RULE_LINES);
  const parsed = frame && fieldsOf(frame, REFUSED_BY_LIBYAML);
  const fields = parsed ?? {};
  const name = (stringField(fields.name) ?? file.folder).trim().replaceAll(" ", "-");
  // The line break before the closing rule is no part of a block that ends there.
  const isLast = Object.keys(fields).at(-1) === "description";
  const description = stringField(fields.description)?.replace(/\n$/, isLast ? "" : "\n");
  const mistyped = (key: string, holds: (value: unknown) => boolean) =>
    fields[key] !== undefined && !holds(fields[key]);
  const wrongKey = Object.entries(TYPES).find(([key, holds]) => mistyped(key, holds))?.[0];
  const faults = faultsAmong({
    "file-size": file.document.bytes > MAX_BYTES,
    "front-matter": !frame,
    yaml: frame && !parsed,
    "name-missing": mistyped("name", isText) || name === "",
    "name-format": name !== "" && !/^[a-zA-Z0-9][\w.:-]*$/.test(name),
    "name-length": name.length > MAX_NAME,
    "description-missing": mistyped("description", isText),
    "description-length": (description ?? "").length > MAX_DESCRIPTION,
    "key-type": wrongKey !== undefined,
  });
  return {
    name,
    description: description ?? (parsed ? openingLines(file.text()) : ""),
    faults,
    ...(wrongKey ? { wrongKey } : {}),
    loads: faults.length === 0,
    manual: fields["disable-model-invocation"] === true,
  };
}

/** The body's first three lines, headings aside, stand in for a description. */
function openingLines(text: string): string {
  const lines = text.slice(splitFrontMatter(text).bodyStart).match(/^[ \t]*[^#\s].*/gm) ?? [];
  return lines
    .slice(0, 3)
    .map((line) => line.trim())
    .join(" ")
    .slice(0, MAX_DESCRIPTION);
}
