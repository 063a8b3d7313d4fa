import { type Fields, MAX_FRONT_MATTER, parseYaml, splitFrontMatter } from "../../skills/front-matter";
import type { SkillFile } from "./parsed-skill";

/** Front matter as one agent cuts it out of a file. */
export interface FrontMatter {
  yaml: string;
  /** What follows it, through the first line at least. */
  rest: string;
  /** The fields that our strict parser finds, or undefined if it refuses the YAML. */
  fields: Fields | undefined;
}

/** This matches front matter between two lines of `---`, with any spaces after them. */
export const DELIMITER_LINES = /^---[ \t]*\r?\n((?:.*?\n)??)---[ \t]*(?:\r?\n|$)/s;

/** This matches as gray-matter does, so front matter that is never closed runs to the end of the file. */
export const GRAY_MATTER = /^---[ \t]*\r?\n(.*?)(?:\n---|$)/s;

/** A tag that no schema knows, as in `description: !important`. Our parser refuses it, and most others skip it. */
const UNKNOWN_TAG = /^([\w-]+:[ \t]+)![\w-]+[ \t]+/gm;

/**
 * Cuts out the first group of `pattern`, past any BOM. The YAML is parsed again only if it differs from the document's.
 */
export function extractFrontMatter({ document, text }: SkillFile, pattern: RegExp): FrontMatter | undefined {
  const find = (start: string) => pattern.exec(start.replace(/^\uFEFF/, ""));
  const match = find(document.head) ?? (/^\s*---/.test(document.head) ? find(text().slice(0, MAX_FRONT_MATTER)) : null);
  if (!match) return undefined;
  const yaml = match[1] ?? "";
  const rest = match.input.slice(match[0].length);
  if (yaml.trim() !== splitFrontMatter(document.head).yaml?.trim()) return { yaml, rest, fields: tryYaml(yaml) };
  return { yaml, rest, fields: document.form === "valid" ? document.fields : undefined };
}

export function tryYaml(yaml: string): Fields | undefined {
  try {
    return parseYaml(yaml);
  } catch {
    return undefined;
  }
}

/**
 * Returns the fields as an agent's parser sees them. That parser refuses text that matches `refused`, which ours
 * accepts, and tries once more on what `repair` returns.
 */
export function fieldsOf(
  frontMatter: FrontMatter,
  refused: RegExp,
  repair?: (yaml: string) => string,
): Fields | undefined {
  const parse = (yaml: string) => (refused.test(yaml) ? undefined : tryYaml(yaml.replace(UNKNOWN_TAG, "$1")));
  if (frontMatter.fields && !refused.test(frontMatter.yaml)) return frontMatter.fields;
  return parse(frontMatter.yaml) ?? (repair && parse(repair(frontMatter.yaml)));
}

/** libyaml, under the agents written in Rust, refuses a tab as indentation and takes U+2028 for a line break. */
export const REFUSED_BY_LIBYAML = /(?:^|\n)\t+\S|[\x85\u2028\u2029][^\s"']/;

/** Strict YAML 1.2 refuses a quoted value that goes on at the left margin. */
export const REFUSED_BY_STRICT_YAML = /^[\w-]+:[ \t]+(?:"(?:[^"\\\n]|\\.)*|'[^'\n]*)\n(?:\r?\n)*\S/m;

/** Puts quotes around each one-line value for which `needsQuotes` holds. */
export function quoteValues(yaml: string, line: RegExp, needsQuotes: (value: string) => boolean): string {
  return yaml
    .split("\n")
    .map((text) => {
      const [, key, value] = line.exec(text) ?? [];
      return value && needsQuotes(value) ? `${key}: ${JSON.stringify(value)}` : text;
    })
    .join("\n");
}

/** Drops all but the last of equal keys, as some agents' parsers do. Ours would refuse the YAML. */
export function withoutRepeatedKeys(yaml: string): string {
  const blocks = yaml.split(/^(?=[\w-]+:)/m);
  return [...new Map(blocks.map((block, at) => [/^[\w-]+:/.exec(block)?.[0] ?? at, block])).values()].join("");
}

/** Returns the rest of a top-level key's line. */
export function writtenValue(yaml: string, key: string): string | undefined {
  return yaml
    .split("\n")
    .findLast((line) => line.startsWith(`${key}:`))
    ?.slice(key.length + 1)
    .trim();
}
