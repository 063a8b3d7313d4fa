import {
  type Fields,
  MAX_FRONT_MATTER,
  parseLooseYaml,
  plainText,
  splitFrontMatter,
  writtenValues,
} from "./front-matter";
import { isYes, prose } from "./values";

/**
 * A skill's name and description as its author meant them, whatever a strict parser or any one agent makes of the file.
 */
export interface AuthoredFields {
  name?: string;
  /** Where there is none, the body's first line stands in. */
  description: string;
  whenToUse: string;
  modelInvocable: boolean;
}

export const MAX_FIRST_LINE = 2000;

/** `fields` are those of the front matter of `text`, if it has any between proper `---` lines. */
export function readAuthoredFields(text: string, fields: Fields): AuthoredFields {
  const split = splitFrontMatter(text);
  const { yaml, body } =
    split.yaml === undefined ? splitMalformed(text) : { yaml: split.yaml, body: text.slice(split.bodyStart) };
  const values = split.yaml === undefined ? parseLooseYaml(yaml) : fields;
  // YAML takes `007` for seven, `12:30` for 750, and prose with a colon for a map.
  const textOf = (key: string) => {
    const value = values[key] ?? "";
    if ([value].flat().every((part) => typeof part === "string")) return prose(value);
    const written = writtenValues(yaml).get(key)?.written ?? prose(value);
    return plainText(typeof value === "object" ? written : written.replace(/\s#.*/g, ""));
  };
  return {
    name: textOf("name") || undefined,
    description: textOf("description") || firstLine(body),
    whenToUse: textOf("when_to_use"),
    modelInvocable: !isYes(values["disable-model-invocation"]),
  };
}

/** Splits off front matter that was never closed, has delimiters of another shape, or ends its lines in CR alone. */
function splitMalformed(stored: string): { yaml: string; body: string } {
  const text = stored.slice(0, MAX_FRONT_MATTER).replace(/\r\n?/g, "\n").trimStart();
  const [opening, language = "yaml"] = /^-{3,}([a-z]+)?[ \t]*\n/.exec(text) ?? [];
  if (!opening) return { yaml: "", body: stored };
  const rest = text.slice(opening.length);
  const end = rest.search(language === "yaml" ? /^(-{3,}[ \t]*)?$/m : /^-{3,}/m);
  const yaml = end < 0 ? rest : rest.slice(0, end);
  const isFrontMatter = language !== "yaml" || writtenValues(yaml).size > 0;
  return { yaml: language === "yaml" ? yaml : "", body: isFrontMatter ? rest.slice(yaml.length) : rest };
}

/** Horizontal rules and the marks of a heading are skipped. */
function firstLine(body: string): string {
  return /[^\s#-][^\r\n]*/.exec(body)?.[0].slice(0, MAX_FIRST_LINE).trim() ?? "";
}
