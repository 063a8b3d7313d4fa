/** What ranking needs to know about the installed skills, each of which is known by its position. */
export interface SkillIndex {
  size: number;
  /** For each skill, how many terms its description has, and its body. */
  descriptionLengths: Uint16Array;
  bodyLengths: Uint16Array;
  /** For each skill, the language that its description is written in. */
  languages: Uint8Array;
  /** One packed number for each skill that holds the term: see the functions below. */
  postings(term: string): Uint32Array;
  /** The codes of a skill's terms in the order written, description first, in which phrases are looked for. */
  sequence(skill: number): Uint16Array;
  /** The words of names and descriptions that start with this letter, the most widely used first. */
  spellings(letter: string): readonly string[];
}

/** A posting's low half counts the term in each part of the skill. Add these up, to at most each part's limit. */
export const IN_NAME = 1 << 15;
/** In what the description says that the skill is not for. */
export const IN_REFUSAL = 1 << 14;
export const IN_DESCRIPTION = 1 << 10;
export const MAX_IN_DESCRIPTION = 15;
export const MAX_IN_BODY = 1023;

export const posting = (skill: number, counts: number) => ((skill << 16) | (counts & 0xffff)) >>> 0;
export const skillOf = (held: number) => held >>> 16;
export const inName = (held: number) => (held >>> 15) & 1;
export const inRefusal = (held: number) => (held >>> 14) & 1;
export const inDescription = (held: number) => (held >>> 10) & MAX_IN_DESCRIPTION;
export const inBody = (held: number) => held & MAX_IN_BODY;

/** Whole names and spellings are indexed beside the terms, under marks that no word starts with. */
export const NAME_MARK = "=";
export const SPELLING_MARK = "~";

/** Two terms rarely share a code, and two pairs of terms almost never do. */
export function termCode(term: string): number {
  let code = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) code = Math.imul(code ^ term.charCodeAt(at), 0x01000193);
  return (code ^ (code >>> 16)) & 0xffff;
}
