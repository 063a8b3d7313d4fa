import { stripVTControlCharacters } from "node:util";
import { isYes, textField } from "../../skills/document";
import { type Fields, MAX_FRONT_MATTER } from "../../skills/front-matter";
import {
  extractFrontMatter,
  type FrontMatter,
  fieldsOf,
  quoteValues,
  REFUSED_BY_STRICT_YAML,
  tryYaml,
  withoutRepeatedKeys,
} from "../common/agent-yaml";
import { FAULT_NOTES, faultsAmong, type ParsedSkill, type SkillFile } from "../common/parsed-skill";

const MAX_BYTES = 1_000_000;
const MAX_FALLBACK = 100;

/** The first `---` anywhere closes the front matter, even in the middle of a line. */
const FRONT_MATTER = /^---[^\S\n]*\n(.*?)---/s;
const ONE_LINE_VALUE = /^([a-zA-Z_-]+):\s+(\S.*)\r?$/;
/** This matches an emoji, whose selector and joiner are kept, or a run of invisible characters. */
const EMOJI_OR_INVISIBLE =
  /(\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier})?(?:\u200D(?=\p{Extended_Pictographic}))?|[\d#*]\uFE0F\u20E3)|[\p{C}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\u2800]+/gu;

/** A skill is listed however bad its front matter is: the body's first line stands in for the description. */
export function readSkill(file: SkillFile, unnamed = "Skill"): ParsedSkill {
  const { document, folder } = file;
  const frontMatter = extractFrontMatter(file, FRONT_MATTER);
  const parsed = frontMatter && parse(frontMatter);
  const fields = parsed ?? {};
  const described = textField(fields.description)?.trim();
  const whenToUse = [fields.when_to_use].flat().map(textField).join(",");
  const description = described || firstLine(frontMatter?.rest ?? document.head) || unnamed;
  const alias = textField(fields.name);
  const isMisread = !described && !parsed && /^description:[ \t]*\S/m.test(file.text().slice(0, MAX_FRONT_MATTER));
  const cause = FAULT_NOTES[frontMatter ? "yaml" : "front-matter"];
  return {
    name: folder,
    ...(alias && alias !== folder && /^[\p{L}\p{M}\p{N}_:.-]+$/u.test(alias) ? { alias } : {}),
    description: visible(whenToUse ? `${description} - ${whenToUse}` : description),
    faults: faultsAmong({
      "file-size": document.bytes > MAX_BYTES,
      "front-matter": !frontMatter,
      "front-matter-cut": frontMatter && /[^\n]$/.test(frontMatter.yaml),
      yaml: frontMatter && !parsed,
      "description-missing": !described && !whenToUse,
    }),
    loads: document.bytes <= MAX_BYTES,
    ...(isMisread ? { misread: `${cause}, so "${visible(description)}" is sent as its description` } : {}),
    manual: isYes(fields["disable-model-invocation"]),
    ...(waitsForPaths(fields.paths) ? { dormant: "it waits until a file that matches its paths is read" } : {}),
  };
}

function parse(frontMatter: FrontMatter): Fields | undefined {
  const yaml = frontMatter.fields ? frontMatter.yaml : withoutRepeatedKeys(frontMatter.yaml);
  return fieldsOf({ ...frontMatter, yaml }, REFUSED_BY_STRICT_YAML, (broken) =>
    quoteValues(broken, ONE_LINE_VALUE, needsQuotes).replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)),
  );
}

function needsQuotes(value: string): boolean {
  const isList = /^\[.*\]$/.test(value) && tryYaml(`list: ${value}`) !== undefined;
  return !isList && !/^(["']).*\1$/.test(value) && /[{}[\]*&#!|>%@`]|: /.test(value);
}

function firstLine(body: string): string {
  const line = (/\S.*/.exec(body)?.[0] ?? "").trim().replace(/^#+\s+/, "");
  return line.length > MAX_FALLBACK ? `${line.slice(0, MAX_FALLBACK - 3)}...` : line;
}

function visible(text: string): string {
  if (!/[^\x20-\x7e]/.test(text)) return text;
  return stripVTControlCharacters(text).replace(EMOJI_OR_INVISIBLE, (_, emoji?: string) => emoji ?? " ");
}

function waitsForPaths(paths: unknown): boolean {
  const patterns = [paths].flat().flatMap((item) => (typeof item === "string" ? item.split(",") : []));
  return patterns.some((pattern) => !["", "**", "/**", "**/**"].includes(pattern.trim()));
}
