import matter from "gray-matter";

const yamlEngine = (matter as unknown as { engines: { yaml: { parse(text: string): unknown } } }).engines.yaml;

export type Fields = Record<string, unknown>;

/** The limit is far above any real front matter. */
export const MAX_FRONT_MATTER = 64_000;

const OPENING = /^\uFEFF?\s*---[ \t]*\r?\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*\r?$/m;
/** People also leave out the space, or type a full-width colon. A line that starts with an address holds no key. */
const KEY = /^(["']?)([A-Za-z_][\w-]*)\1[ \t]*[:：](?!\/\/)/;

/** Returns the YAML between the two `---` lines, and the offset at which the body starts. */
export function splitFrontMatter(text: string): { yaml: string | undefined; bodyStart: number } {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start === undefined ? null : CLOSING.exec(text.slice(start));
  if (start === undefined || !closing) return { yaml: undefined, bodyStart: 0 };
  return { yaml: text.slice(start, start + closing.index), bodyStart: start + closing.index + closing[0].length };
}

/** Parses strict YAML. Throws the parser's error, whose `mark.line` counts the opening `---` as line 0. */
export function parseYaml(yaml: string): Fields {
  // Only gray-matter's YAML engine is called. Its main function would run `---js` as code, cache every input for ever,
  // and take quadratic time over blank lines. The first line break stands for the opening `---`.
  const data = yamlEngine.parse(`\n${yaml}`) ?? {};
  if (typeof data !== "object" || data === null || Array.isArray(data))
    throw new Error("not a list of keys and values");
  return data as Fields;
}

/** Reads what the author meant from invalid YAML, key by key, so that one bad line costs no other key. */
export function parseLooseYaml(yaml: string): Fields {
  const entries = [...writtenValues(yaml)].map(([key, { block, written }]) => {
    let value: unknown;
    try {
      value = parseYaml(block.replace(/^\t+/gm, "  "))[key];
    } catch {
      value = undefined;
    }
    // Prose with a colon on a later line parses as a map, which no author of a description meant.
    const mistaken = key === "description" && typeof value === "object" && value !== null;
    return [key, value === undefined || mistaken ? plainText(written) : value];
  });
  return Object.fromEntries(entries);
}

/**
 * Returns each top-level key's lines, and what follows its colon, unparsed. The first key says how far keys are
 * indented.
 */
export function writtenValues(yaml: string): Map<string, { block: string; written: string }> {
  const lines = yaml.split(/\r?\n/);
  const margin = lines.find((line) => KEY.test(line.trimStart()))?.search(/\S/) ?? 0;
  const blocks: { key: string; start: number; lines: string[] }[] = [];
  for (const stored of lines) {
    const line = stored.slice(Math.min(margin, Math.max(stored.search(/\S/), 0)));
    const key = KEY.exec(line);
    if (key?.[2]) blocks.push({ key: key[2], start: key[0].length, lines: [] });
    blocks.at(-1)?.lines.push(line);
  }
  return new Map(
    blocks.map(({ key, start, lines }) => {
      const block = lines.join("\n");
      return [key, { block, written: block.slice(start).trim() }];
    }),
  );
}

/** Turns a written value into one line, without the marks of a block or the quotes around it. */
export function plainText(written: string): string {
  const text = written
    .replace(/^[|>][+-]?[ \t]*\r?\n/, "")
    .split("\n")
    .map((line) => line.trim())
    .join(" ")
    .trim();
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
