import { isObject } from "../../base/json";
import type { Fields } from "../../skills/front-matter";
import {
  extractFrontMatter,
  type FrontMatter,
  fieldsOf,
  quoteValues,
  REFUSED_BY_LIBYAML,
  withoutRepeatedKeys,
  writtenValue,
} from "../common/agent-yaml";
import { faultsAmong, hasBom, isLongerThan, type ParsedSkill, type SkillFile } from "../common/parsed-skill";

const MAX_NAME = 64;
/** Codex takes any line that holds only `---` for a delimiter, however it is indented. */
const FRONT_MATTER = /^[ \t]*---[ \t]*\r?\n(.*?\n)[ \t]*---[ \t]*(?:\r?\n|$)/s;
const ONE_LINE_VALUE = /^([^:]+):[ \t]+([^"'|>\s].*)\r?$/;

export function readSkill(file: SkillFile): ParsedSkill {
  const frontMatter = extractFrontMatter(file, FRONT_MATTER);
  const fields = frontMatter && parse(frontMatter);
  const text = (key: string) => {
    const value = fields?.[key];
    // Whatever is not text to our parser, such as 1.50, is taken as it was written.
    const isPlain = typeof value === "string" || value === undefined || value === null || Array.isArray(value);
    return oneLine(isPlain ? value : writtenValue(frontMatter?.yaml ?? "", key)?.replace(/^\?.*| #.*/, ""));
  };
  const name = text("name") || file.folder;
  const description = text("description");
  const faults = faultsAmong({
    bom: hasBom(file.document),
    "front-matter": !frontMatter,
    yaml: frontMatter && !fields,
    metadata: !isObject(fields?.metadata ?? {}),
    "name-length": isLongerThan(name, MAX_NAME),
    "description-missing": fields && !description,
  });
  return { name, description, faults, loads: faults.length === 0 };
}

function parse(frontMatter: FrontMatter): Fields | undefined {
  const repeats = (key: string) => frontMatter.yaml.split(new RegExp(`^${key}:`, "m")).length > 2;
  // Only the keys that Codex reads must not repeat.
  if (!frontMatter.fields && ["name", "description", "metadata"].some(repeats)) return undefined;
  const yaml = frontMatter.fields ? frontMatter.yaml : withoutRepeatedKeys(frontMatter.yaml);
  return fieldsOf({ ...frontMatter, yaml }, REFUSED_BY_LIBYAML, (broken) =>
    quoteValues(broken.replace(/^([\w-]+: [^"'|>\s].*?) #.*/gm, "$1"), ONE_LINE_VALUE, (value) =>
      /:\s|^[[{@`]/.test(value),
    ),
  );
}

function oneLine(value: unknown): string {
  return typeof value === "string" ? value.replace(/\s{2,}|[^\S ]|\x85/g, " ").trim() : "";
}
