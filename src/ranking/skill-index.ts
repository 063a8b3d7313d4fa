import { fingerprint } from "../base/fingerprint";
import { withoutSeparators } from "./words";

/** What ranking reads of a skill once it is a candidate. */
export interface SkillMetadata {
  /** Its own name first, then those of its folders. */
  names: readonly string[];
  /** The same, as `plugin:name`. */
  pluginNames?: readonly string[];
  /** It includes `when_to_use`. */
  description: string;
}

export interface Library<Skill extends SkillMetadata = SkillMetadata> {
  index: SkillIndex;
  /** Returns the skill at this position of the index, or undefined if it may not be offered. */
  skillAt(id: number): Skill | undefined;
}

/** What ranking needs to know about the installed skills, each of which is known by its position. */
export interface SkillIndex {
  size: number;
  /** For each skill, how many terms its description has, and its body. */
  descriptionLengths: Uint16Array;
  bodyLengths: Uint16Array;
  /** For each skill, the language that its description is written in. */
  languages: Uint8Array;
  /** Returns one packed number for each skill that holds the term: see the functions below. */
  postings(term: string): Uint32Array;
  /** Returns the codes of a skill's terms in the order written, description first, in which phrases are looked for. */
  sequence(skill: number): Uint16Array;
  /** Returns the words of names and descriptions that start with this letter, the most widely used first. */
  spellings(letter: string): readonly string[];
}

/** A posting's low half counts the term in each part of the skill. Add these up, to at most each part's limit. */
export const IN_NAME = 1 << 15;
/** This bit marks a term in what the description says that the skill is not for. */
export const IN_REFUSAL = 1 << 14;
export const IN_DESCRIPTION = 1 << 10;
export const MAX_IN_DESCRIPTION = 15;
export const MAX_IN_BODY = 1023;

export const posting = (skill: number, counts: number) => ((skill << 16) | (counts & 0xffff)) >>> 0;
export const skillOf = (entry: number) => entry >>> 16;
export const inName = (entry: number) => (entry >>> 15) & 1;
export const inRefusal = (entry: number) => (entry >>> 14) & 1;
export const inDescription = (entry: number) => (entry >>> 10) & MAX_IN_DESCRIPTION;
export const inBody = (entry: number) => entry & MAX_IN_BODY;

/** Whole names are indexed beside the terms, under a mark that no word starts with. */
export const NAME_MARK = "=";

/** Two terms rarely share a code, and two pairs of terms almost never do. */
export function termCode(term: string): number {
  return fingerprint(term) % 0x10000;
}

/**
 * Returns the positions of the skills that go by this name or `plugin:name`, however it is spaced or cased, in order of
 * precedence.
 */
export function skillsNamed({ index, skillAt }: Library, name: string): number[] {
  const idsOf = (typed: string) => [
    ...index
      .postings(NAME_MARK + withoutSeparators(typed))
      .map(skillOf)
      .sort(),
  ];
  const bareName = /^[^\s:]+:(\S+)$/.exec(name)?.[1];
  const isInPlugin = (id: number) =>
    skillAt(id)?.pluginNames?.some((listed) => withoutSeparators(listed) === withoutSeparators(name));
  return withoutSeparators(name) === ""
    ? []
    : [...idsOf(name), ...(bareName ? idsOf(bareName).filter(isInPlugin) : [])];
}
