import { tryYaml } from "../agents/common/agent-yaml";
import type { SkillDocument } from "../skills/document";
import { parseLooseYaml, parseYaml } from "../skills/front-matter";
import type { Field, SkillText } from "./skill-text";
import { replace, type TextIssue } from "./skill-text";

/** Finds what keeps the front matter from being read as its author meant. */
export function syntaxIssues(source: SkillText, document: SkillDocument): TextIssue[] {
  return [
    ...byteOrderMark(source),
    ...delimiterIssues(source),
    ...(document.form === "loose" ? yamlErrors(source) : []),
    ...source.fields.flatMap(textLostToComment),
    ...delimiterInsideValue(source),
  ];
}

function byteOrderMark(source: SkillText): TextIssue[] {
  if (!source.text.startsWith("\uFEFF")) return [];
  const fix = replace("Remove the byte order mark", { start: 0, end: 1 }, "");
  return [{ code: "bom", message: "The file starts with a byte order mark (BOM).", span: source.line(0), fix }];
}

function delimiterIssues(source: SkillText): TextIssue[] {
  const first = source.line(0);
  const issue = { code: "front-matter", span: first, required: true };
  if (source.yaml === undefined) {
    const isOpen = source.text.trimStart().startsWith("---");
    const message = isOpen
      ? "The front matter has no closing --- line."
      : "The file does not start with front matter: a name and a description between two --- lines.";
    return [{ ...issue, message }];
  }
  const opening = { start: first.start, end: source.line(source.lineAt(source.yamlStart) - 1).end };
  const written = source.text.slice(opening.start, opening.end);
  if (written === "---") return [];
  const fix = replace("Start the file with ---", opening, "---");
  if (written.startsWith("---")) return [{ ...issue, message: "Spaces follow the opening ---.", required: false, fix }];
  return [{ ...issue, message: "Blank space comes before the opening ---.", fix }];
}

/** Each key is parsed alone, so that every bad one is named, and on its own line. */
function yamlErrors(source: SkillText): TextIssue[] {
  const issue = { code: "yaml", required: true };
  const seen = new Set<string>();
  const issues = source.fields.flatMap((field): TextIssue[] => {
    const isRepeated = seen.has(field.key);
    seen.add(field.key);
    if (isRepeated) return [{ ...issue, message: `Invalid YAML: the key ${field.key} appears twice.`, span: field }];
    const block = source.text.slice(field.start, field.end);
    const refersToAnchor = /^\*[\w-]+$/.test(field.written) && source.yaml?.includes(`&${field.written.slice(1)}`);
    if (refersToAnchor || tryYaml(block)) return [];
    // A value that opens a quote, a block or a nested map can be fixed in several ways.
    if (/^["'|>\r\n]/.test(field.written)) return [{ ...issue, ...parserError(source, block, field.start) }];
    const cause = /:(\s|$)/.test(field.written) ? "holds an unquoted colon" : "needs quotes";
    const fix = quote(field, String(parseLooseYaml(block)[field.key]));
    return [{ ...issue, message: `Invalid YAML: the value of ${field.key} ${cause}.`, span: field, fix }];
  });
  return issues.length > 0 ? issues : [{ ...issue, ...parserError(source, source.yaml ?? "", source.yamlStart) }];
}

function parserError(source: SkillText, yaml: string, offset: number): Pick<TextIssue, "message" | "span"> {
  let error: { reason?: string; message?: string; mark?: { line: number } } = {};
  try {
    parseYaml(yaml);
  } catch (thrown) {
    error = thrown as typeof error;
  }
  const first = source.lineAt(offset);
  const line = first + (error.mark?.line ?? 1) - 1;
  // An error past the end, such as an unclosed quote, is best shown where the value begins.
  const isInside = line >= first && line <= source.lineAt(offset + yaml.trimEnd().length);
  return { message: `Invalid YAML: ${error.reason ?? error.message}.`, span: source.line(isInside ? line : first) };
}

function textLostToComment(field: Field): TextIssue[] {
  const hash = /^[^"'|>\s#].*?[ \t]#(?=\S)/.exec(field.written)?.[0].length;
  if (field.key !== "description" || hash === undefined || !tryYaml(`${field.key}: ${field.written}`)) return [];
  const message = "YAML reads the description from this # on as a comment, and drops it.";
  const span = { start: field.valueStart + hash - 1, end: field.end };
  return [
    { code: "comment", message, span, fix: field.written.includes("\n") ? undefined : quote(field, field.written) },
  ];
}

function delimiterInsideValue(source: SkillText): TextIssue[] {
  const at = source.yaml?.indexOf("---") ?? -1;
  if (at < 0) return [];
  const span = { start: source.yamlStart + at, end: source.yamlStart + at + "---".length };
  return [{ code: "front-matter-cut", message: "This --- can be taken for the end of the front matter.", span }];
}

function quote(field: Field, value: string) {
  return replace(`Put the ${field.key} in quotes`, { start: field.valueStart, end: field.end }, JSON.stringify(value));
}
