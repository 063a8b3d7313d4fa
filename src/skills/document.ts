import { type AuthoredFields, MAX_FIRST_LINE, readAuthoredFields } from "./authored-fields";
import { type Fields, MAX_FRONT_MATTER, parseLooseYaml, parseYaml, splitFrontMatter } from "./front-matter";
import { SkillBytes } from "./skill-bytes";
import { isScalar } from "./values";

export { isYes, textField } from "./values";

/** Claude Code, the most generous agent with a limit, stops at 1,000,000 bytes. */
export const MAX_SKILL_BYTES = 4_000_000;
const SHORT_TEXT = 3000;

/** What one `SKILL.md` (or command file) says, apart from its body. Plain data, cached per file. */
export interface SkillDocument {
  /** A hash of the whole text, which identical copies share. */
  hash: string;
  bytes: number;
  /**
   * The text as stored, BOM and CRLF included, through the body's first line. Some agents' parsers need to reread it.
   */
  head: string;
  /** `valid`: strict YAML. `loose`: we made sense of invalid YAML. `missing`: no closed front matter. */
  form: "valid" | "loose" | "missing";
  /** The top-level keys. Scalars and lists of scalars are kept; anything deeper becomes `{}`. */
  fields: Fields;
  /** The body's first non-blank line, without leading `#`s. */
  firstLine: string;
  authored: AuthoredFields;
}

/** Throws, with a message for the user, only for text that cannot be a skill at all. */
export function parseDocument(text: string): SkillDocument {
  return documentOf(new SkillBytes(Buffer.from(text)));
}

/** The same for the bytes of a file. */
export function documentOf(file: SkillBytes): SkillDocument {
  const text = file.start;
  const { yaml, bodyStart } = splitFrontMatter(text);
  if (yaml && yaml.length > MAX_FRONT_MATTER)
    throw new Error(`Its front matter is over ${MAX_FRONT_MATTER} characters`);
  const body = text.slice(bodyStart);
  const line = /\S[^\r\n]*/.exec(body);
  const firstLine = line?.[0].slice(0, MAX_FIRST_LINE) ?? "";
  const { form, fields } = readFields(yaml);
  const document: SkillDocument = {
    hash: file.hash(),
    bytes: file.utf8.length,
    head: text.slice(0, bodyStart + (line?.index ?? 0) + firstLine.length),
    form,
    fields,
    firstLine: firstLine.replace(/^#+/, "").trim(),
    authored: readAuthoredFields(text, fields),
  };
  // A slice of a string keeps all of it alive, so without a copy a scan would hold the text of each long file.
  return text.length > SHORT_TEXT ? structuredClone(document) : document;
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
