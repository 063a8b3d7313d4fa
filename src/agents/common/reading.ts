import type { SkillDocument } from "../../skills/document";
import { type Fields, parseYaml, splitFrontMatter } from "../../skills/front-matter";

/** What one agent makes of one skill file. */
export interface Reading {
  name: string;
  alias?: string;
  description: string;
  whenToUse?: string;
  /** What this agent trips over. */
  faults: Fault[];
  /** Whether it loads the skill all the same. */
  loads: boolean;
  /** Whether the author keeps it from the model, in a way that this agent honours. */
  manual?: boolean;
  /** Why it is loaded but not listed. */
  dormant?: string;
}

export const FAULT_NOTES = {
  bom: "it starts with a byte order mark",
  "front-matter": "it does not start with closed front matter",
  "front-matter-cut": "a --- inside its front matter ends it early",
  yaml: "its front matter is not valid YAML",
  "name-missing": "it has no name",
  "name-format": "its name has characters that are not allowed",
  "name-length": "its name is too long",
  "name-folder": "its name differs from its folder's",
  "description-missing": "it has no description",
  "description-length": "its description is too long",
  "file-size": "the file is too large",
} as const;

export type Fault = keyof typeof FAULT_NOTES;

/** The faults whose condition holds. */
export function faultsAmong(conditions: Partial<Record<Fault, boolean>>): Fault[] {
  return (Object.keys(conditions) as Fault[]).filter((fault) => conditions[fault]);
}

export function hasBom(document: SkillDocument): boolean {
  return document.head.startsWith("\uFEFF");
}

/** Whether closed front matter starts on the very first line, as every agent demands. */
export function hasFrontMatter(document: SkillDocument): boolean {
  return document.form !== "missing" && /^\uFEFF?---/.test(document.head);
}

/** Whether, besides, nothing follows the opening rule on its line, not even a space. */
export function hasBareRules(document: SkillDocument): boolean {
  return document.form !== "missing" && /^\uFEFF?---\r?\n/.test(document.head);
}

/** The strict parser's fields, with a second try on the text that `repair` returns. Nothing if both fail. */
export function strictFields(document: SkillDocument, repair?: (yaml: string) => string): Fields | undefined {
  if (document.form === "valid") return document.fields;
  return repair && tryYaml(repair(yamlOf(document)));
}

export function yamlOf(document: SkillDocument): string {
  return splitFrontMatter(document.head).yaml ?? "";
}

export function tryYaml(yaml: string): Fields | undefined {
  try {
    return parseYaml(yaml);
  } catch {
    return undefined;
  }
}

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

/** For parsers that let the last of two equal keys win, where ours refuses both. */
export function withoutRepeatedKeys(yaml: string): string {
  const blocks = yaml.split(/^(?=[\w-]+:)/m);
  return [...new Map(blocks.map((block, at) => [/^[\w-]+:/.exec(block)?.[0] ?? at, block])).values()].join("");
}

export function stringField(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The length in code points, which is how agents written in Rust count characters. */
export function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && [...text].length > limit;
}
