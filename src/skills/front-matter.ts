import matter from "gray-matter";

const yamlEngine = (matter as unknown as { engines: { yaml: { parse(text: string): unknown } } }).engines.yaml;

export type Fields = Record<string, unknown>;

/** Far above any real front matter. */
export const MAX_FRONT_MATTER = 64_000;

const OPENING = /^\uFEFF?\s*---[ \t]*\r?\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*\r?$/m;
const TOP_LEVEL_KEY = /^([A-Za-z_][\w-]*)[ \t]*:(?:[ \t]|$)/;

/** The YAML between the leading rules, and the offset at which the body starts. */
export function splitFrontMatter(text: string): { yaml: string | undefined; bodyStart: number } {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start === undefined ? null : CLOSING.exec(text.slice(start));
  if (start === undefined || !closing) return { yaml: undefined, bodyStart: 0 };
  return { yaml: text.slice(start, start + closing.index), bodyStart: start + closing.index + closing[0].length };
}

/** Strict YAML. Throws the parser's error, whose `mark.line` counts the opening rule as line 0. */
export function parseYaml(yaml: string): Fields {
  // Only gray-matter's YAML engine is called. Its front door would run `---js` as code, cache every input for ever, and
  // take quadratic time over blank lines. The first line break stands for the opening rule.
  const data = yamlEngine.parse(`\n${yaml}`) ?? {};
  if (typeof data !== "object" || data === null || Array.isArray(data))
    throw new Error("not a list of keys and values");
  return data as Fields;
}

/** Reads what the author meant from invalid YAML, key by key, so that one bad line costs no other key. */
export function parseLooseYaml(yaml: string): Fields {
  const fields: Fields = {};
  for (const block of yaml.split(/\r?\n(?=[A-Za-z_][\w-]*[ \t]*:)/)) {
    const key = TOP_LEVEL_KEY.exec(block.trimStart().replace(/\r?\n/, " \n"));
    if (!key?.[1]) continue;
    let value: unknown;
    try {
      value = parseYaml(block.replace(/^\t+/gm, "  "))[key[1]];
    } catch {
      value = undefined;
    }
    const written = block.trimStart().slice(key[0].length).trim();
    // Prose with a colon on a later line parses as a map, which no author of a description meant.
    const mistaken = key[1] === "description" && typeof value === "object" && value !== null;
    fields[key[1]] = value === undefined || mistaken ? plainText(written) : value;
  }
  return fields;
}

function plainText(written: string): string {
  const text = written
    .replace(/^[|>][+-]?[ \t]*\r?\n/, "")
    .split("\n")
    .map((line) => line.trim())
    .join(" ")
    .trim();
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
