import { fingerprint } from "../base/fingerprint";
import type { Pack } from "../cache/pack";
import type { SkillIndex } from "../ranking/skill-index";

export const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const NO_POSTINGS = new Uint32Array();

/** The inverted index of a catalog's ranked skills. */
export interface Keywords extends SkillIndex {
  readonly pack: Pack;
  /** Returns what a model reads of this skill. */
  passage(skill: number): string;
  /** Returns the fingerprint of each skill's passage, under which its vector is stored. */
  passageKeys(): Float64Array;
}

/**
 * An index in one pack. Terms sit in hashed buckets, as lines of term, first posting and
 * count, so a request reads a few hundred bytes for each of its words and nothing else.
 */
export class PackedKeywords implements Keywords {
  readonly size: number;
  readonly descriptionLengths: Uint16Array;
  readonly bodyLengths: Uint16Array;
  readonly languages: Uint8Array;
  private readonly sequenceEnds: Uint32Array;
  private readonly buckets: number;

  constructor(readonly pack: Pack) {
    this.descriptionLengths = pack.numbers("descriptionLengths", Uint16Array);
    this.bodyLengths = pack.numbers("bodyLengths", Uint16Array);
    this.languages = pack.numbers("languages", Uint8Array);
    this.sequenceEnds = pack.numbers("sequences.ends", Uint32Array);
    this.size = this.bodyLengths.length;
    this.buckets = pack.json("bucketCount");
  }

  postings(term: string): Uint32Array {
    const bucket = this.pack.row("buckets", bucketOf(term, this.buckets));
    const at = bucket.indexOf(`\n${term} `);
    if (at < 0) return NO_POSTINGS;
    const [, start, count] = bucket
      .slice(at, at + term.length + 24)
      .split(/[ \n]/, 4)
      .slice(1);
    return this.pack.numbers("postings", Uint32Array, Number(start), Number(count));
  }

  sequence(skill: number): Uint16Array {
    const [start = 0, end = 0] = this.sequenceEnds.subarray(skill, skill + 2);
    return this.pack.numbers("sequences", Uint16Array, start / 2, (end - start) / 2);
  }

  spellings(letter: string): string[] {
    const at = LETTERS.indexOf(letter.charAt(0));
    return at >= 0 ? this.pack.row("spellings", at).split(" ") : [];
  }

  passage(skill: number): string {
    return this.pack.row("passages", skill);
  }

  passageKeys(): Float64Array {
    return this.pack.numbers("passageKeys", Float64Array);
  }
}

export function bucketOf(term: string, buckets: number): number {
  return fingerprint(term) % buckets;
}
