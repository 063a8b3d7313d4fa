import type { SkillDocument } from "../../skills/document";

export interface SkillFile {
  document: SkillDocument;
  /** The name of its folder. */
  folder: string;
  /** Reads the whole text, for the rare file where the document is not enough. */
  text(): string;
}

/** What one agent makes of one skill file. */
export interface ParsedSkill {
  name: string;
  alias?: string;
  description: string;
  whenToUse?: string;
  /** The problems that this agent has with the file. */
  faults: Fault[];
  /** The key behind a `key-type` fault. */
  wrongKey?: string;
  /** Whether it loads the skill all the same. */
  loads: boolean;
  /** Whether the author keeps it from the model, in a way that this agent honours. */
  manual?: boolean;
  /** Why it is loaded but not listed. */
  dormant?: string;
  /** Why it is listed with other text in place of the description that its author wrote. */
  misread?: string;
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
  metadata: "its metadata is not a map",
  "key-type": "one of its keys has a value of the wrong type",
  "file-size": "the file is too large",
} as const;

export type Fault = keyof typeof FAULT_NOTES;

/** Returns the faults whose condition is true. */
export function faultsAmong(conditions: Partial<Record<Fault, boolean>>): Fault[] {
  return (Object.keys(conditions) as Fault[]).filter((fault) => conditions[fault]);
}

export function hasBom(document: SkillDocument): boolean {
  return document.head.startsWith("\uFEFF");
}

export function stringField(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Compares the length in code points, which is how agents written in Rust count characters. */
export function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && [...text].length > limit;
}
