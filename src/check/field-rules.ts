import { tryYaml } from "../agents/common/agent-yaml";
import { type SkillDocument, textField } from "../skills/document";
import type { SkillText } from "./skill-text";
import { replace, type TextIssue } from "./skill-text";

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const MAX_COMPATIBILITY = 500;
const VALID_NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;
/** Keys that change whether or how a skill is listed. Any other spelling of one is silently ignored. */
const KEYS = ["name", "description", "when_to_use", "disable-model-invocation", "user-invocable", "allowed-tools"];

/** Checks each key against the Agent Skills specification. */
export function fieldIssues(source: SkillText, document: SkillDocument, folder: string): TextIssue[] {
  if (document.form === "missing") return [];
  return [
    ...nameIssues(source, document.fields.name, folder),
    ...descriptionIssues(source, document.fields.description),
    ...optionalIssues(source, document),
    ...misspeltKeys(source),
  ];
}

function nameIssues(source: SkillText, value: unknown, folder: string): TextIssue[] {
  const field = source.field("name");
  const name = textField(value) ?? "";
  const line = `name: ${/^[a-z]/.test(folder) && !/^(true|false|null)$/.test(folder) ? folder : JSON.stringify(folder)}`;
  const where = field ?? { start: source.yamlStart, end: source.yamlStart };
  const canTakeFolder = VALID_NAME.test(folder) && folder.length <= MAX_NAME;
  const fix = canTakeFolder ? replace(`Name it ${folder}`, where, field ? line : line + source.newline) : undefined;
  const issue = (code: string, message: string) => ({
    code,
    message,
    span: source.spanOf("name"),
    required: true,
    fix,
  });
  if (!name) return [issue("name-missing", "The front matter has no name.")];

  const issues: TextIssue[] = [];
  if (typeof value !== "string") issues.push(issue("name-missing", `The name ${name} is not text: it needs quotes.`));
  if ([...name].length > MAX_NAME)
    issues.push(issue("name-length", `The name has ${[...name].length} characters, and the limit is ${MAX_NAME}.`));
  if (!VALID_NAME.test(name))
    issues.push(
      issue("name-format", `The name "${name}" must be lower-case letters and digits, joined by single hyphens.`),
    );
  if (name !== folder) issues.push(issue("name-folder", `The name "${name}" differs from its folder, "${folder}".`));
  return issues;
}

function descriptionIssues(source: SkillText, value: unknown): TextIssue[] {
  const issue = { span: source.spanOf("description"), required: true };
  const length = [...(textField(value)?.trim() ?? "")].length;
  if (length > MAX_DESCRIPTION) {
    const message = `The description has ${length} characters, and the limit is ${MAX_DESCRIPTION}.`;
    return [{ ...issue, code: "description-length", message }];
  }
  if (length > 0 && typeof value === "string") return [];
  const isEmpty = value === undefined || value === null || typeof value === "string";
  const message = isEmpty ? "The front matter has no description." : "The description is not text: it needs quotes.";
  return [{ ...issue, code: "description-missing", message }];
}

function optionalIssues(source: SkillText, { fields }: SkillDocument): TextIssue[] {
  const isText = (value: unknown) => typeof value === "string";
  const rules: Record<string, [isValid: (value: unknown) => boolean, expected: string]> = {
    compatibility: [
      (value) => isText(value) && value !== "" && [...value].length <= MAX_COMPATIBILITY,
      `text of 1 to ${MAX_COMPATIBILITY} characters`,
    ],
    "allowed-tools": [isText, "one string, with spaces between the tools"],
    metadata: [
      () => {
        // A document keeps no nested values.
        const map = tryYaml(source.yaml ?? "")?.metadata ?? {};
        return typeof map === "object" && !Array.isArray(map) && Object.values(map).every(isText);
      },
      "a map whose values are all text",
    ],
  };
  return Object.entries(rules)
    .filter(([key, [isValid]]) => fields[key] !== undefined && !isValid(fields[key]))
    .map(([key, [, expected]]) => ({
      code: key,
      message: `The specification wants ${key} to be ${expected}.`,
      span: source.spanOf(key),
    }));
}

function misspeltKeys(source: SkillText): TextIssue[] {
  const letters = (key: string) => key.toLowerCase().replace(/[-_]/g, "");
  const absent = KEYS.filter((key) => !source.field(key));
  return source.fields.flatMap(({ key, start }) => {
    const meant = absent.find((known) => letters(known) === letters(key));
    if (!meant) return [];
    const span = { start, end: start + key.length };
    const fix = replace(`Change to ${meant}`, span, meant);
    return [{ code: "key-spelling", message: `The key ${key} is ignored: it is spelled ${meant}.`, span, fix }];
  });
}
