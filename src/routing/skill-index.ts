/** What ranking needs to know about the installed skills, each of which is known by its position. */
export interface SkillIndex {
  size: number;
  /** Terms in each skill's description, and in its body. */
  descriptionLengths: ArrayLike<number>;
  bodyLengths: ArrayLike<number>;
  /** One packed number for each skill that holds the term: see the functions below. */
  postings(term: string): Uint32Array;
  /** The terms of names and descriptions that start with this letter, among which a typo is looked up. */
  spellings(letter: string): readonly string[];
}

/** How often a term occurs in each part of one skill. */
export interface Counts {
  name: number;
  description: number;
  /** In what the description says the skill is not for. */
  refused: number;
  body: number;
}

export function packCounts({ name, description, refused, body }: Counts): number {
  return (
    (Math.min(name, 1) << 15) | (Math.min(refused, 1) << 14) | (Math.min(description, 15) << 10) | Math.min(body, 1023)
  );
}

export const posting = (skill: number, packedCounts: number) => ((skill << 16) | (packedCounts & 0xffff)) >>> 0;
export const skillOf = (posting: number) => posting >>> 16;
export const inName = (posting: number) => (posting >>> 15) & 1;
export const inRefusal = (posting: number) => (posting >>> 14) & 1;
export const inDescription = (posting: number) => (posting >>> 10) & 15;
export const inBody = (posting: number) => posting & 1023;

/** The term under which a whole name is indexed. No word starts with `=`. */
export const nameTerm = (squashedName: string) => `=${squashedName}`;
