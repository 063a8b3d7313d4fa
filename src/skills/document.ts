import { createHash } from "node:crypto";
import { type Fields, MAX_FRONT_MATTER, parseLooseYaml, parseYaml, splitFrontMatter } from "./front-matter";

/** Claude Code, the most generous agent with a limit, stops at 1,000,000 bytes. */
export const MAX_SKILL_BYTES = 4_000_000;

/** What one `SKILL.md` (or command file) says, apart from its body. Plain data, cached per file. */
export interface SkillDocument {
  /** Of the whole text: byte-equal copies share it. */
  hash: string;
  bytes: number;
  /** The text as stored, BOM and CRLF included, through the body's first line. Agents with quirks reread this. */
  head: string;
  /** `valid`: strict YAML. `loose`: we made sense of invalid YAML. `missing`: no closed front matter. */
  form: "valid" | "loose" | "missing";
  /** The top-level keys. Scalars and lists of scalars are kept; anything deeper becomes `{}`. */
  fields: Fields;
  /** The body's first non-blank line, without leading `#`s. */
  firstLine: string;
}

const MAX_FIRST_LINE = 2000;

/** Throws, with a message for the user, only for text that cannot be a skill at all. */
export function parseDocument(text: string): { document: SkillDocument; body: string } {
  const { yaml, bodyStart } = splitFrontMatter(text);
  if (yaml && yaml.length > MAX_FRONT_MATTER)
    throw new Error(`Its front matter is over ${MAX_FRONT_MATTER} characters`);
  const body = text.slice(bodyStart);
  const line = /\S[^\r\n]*/.exec(body);
  const firstLine = line?.[0].slice(0, MAX_FIRST_LINE) ?? "";
  const document: SkillDocument = {
    hash: createHash("sha1").update(text).digest("base64url").slice(0, 16),
    bytes: Buffer.byteLength(text),
    head: text.slice(0, bodyStart + (line?.index ?? 0) + firstLine.length),
    ...readFields(yaml),
    firstLine: firstLine.replace(/^#+/, "").trim(),
  };
  return { document, body };
}

/** A scalar as text; a list, a map or nothing gives `undefined`. */
export function textField(value: unknown): string | undefined {
  return isScalar(value) && value !== null ? String(value) : undefined;
}

/** A field that holds prose, written as one value or as a list. */
export function prose(value: unknown): string {
  return [value]
    .flat()
    .flatMap((part) => textField(part) ?? [])
    .join(", ")
    .trim();
}

/** `true`, `"true"`, `yes` and `1`, as authors write them. */
export function isYes(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(textField(value) ?? "");
}

function readFields(yaml: string | undefined): Pick<SkillDocument, "form" | "fields"> {
  if (yaml === undefined) return { form: "missing", fields: {} };
  try {
    return { form: "valid", fields: flatten(parseYaml(yaml)) };
  } catch {
    return { form: "loose", fields: flatten(parseLooseYaml(yaml)) };
  }
}

/** YAML aliases can make a small file expand without bound, so nothing deep or longer than its source is kept. */
function flatten(fields: Fields): Fields {
  let room = 2 * MAX_FRONT_MATTER;
  const scalar = (value: unknown) => {
    if (value instanceof Date) return value.toISOString().slice(0, 10);
    room -= typeof value === "string" ? value.length + 1 : 1;
    return isScalar(value) && room > 0 ? value : {};
  };
  const flat = (value: unknown) => (Array.isArray(value) && value.length < room ? value.map(scalar) : scalar(value));
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, flat(value)]));
}

function isScalar(value: unknown): boolean {
  return value === null || ["string", "number", "boolean"].includes(typeof value);
}
