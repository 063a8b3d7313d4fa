import type { Pack } from "../cache/pack";
import { posting, skillOf } from "../ranking/skill-index";
import { type Keywords, PackedKeywords } from "./keyword-index";

/** The position of a skill of the earlier index that has since been edited or removed. */
export const GONE = -1;

/**
 * An earlier index, and a small one of the skills that are new or edited since. It answers exactly as one index of the
 * present skills would, so that an edit need not rewrite megabytes.
 */
export class PatchedKeywords implements Keywords {
  readonly size: number;
  readonly descriptionLengths: Uint16Array;
  readonly bodyLengths: Uint16Array;
  readonly languages: Uint8Array;
  /** Each index with the present position of each of its skills. */
  private readonly parts: { index: PackedKeywords; positions: Int32Array }[];
  private readonly changedSpellings: Record<string, string>;

  constructor(
    readonly pack: Pack,
    private readonly base: PackedKeywords,
  ) {
    this.parts = [
      { index: base, positions: pack.numbers("basePositions", Int32Array) },
      { index: new PackedKeywords(pack), positions: pack.numbers("ownPositions", Int32Array) },
    ];
    this.size = pack.json("size");
    this.changedSpellings = pack.json("changedSpellings");
    this.descriptionLengths = this.merged(new Uint16Array(this.size), (index) => index.descriptionLengths);
    this.bodyLengths = this.merged(new Uint16Array(this.size), (index) => index.bodyLengths);
    this.languages = this.merged(new Uint8Array(this.size), (index) => index.languages);
  }

  postings(term: string): Uint32Array {
    const moved: number[] = [];
    for (const { index, positions } of this.parts) {
      const entries = index.postings(term);
      for (let at = 0; at < entries.length; at++) {
        const skill = positions[skillOf(entries[at] as number)] as number;
        if (skill !== GONE) moved.push(posting(skill, entries[at] as number));
      }
    }
    return new Uint32Array(moved).sort();
  }

  sequence(skill: number): Uint16Array {
    return this.ask(skill, (index, place) => index.sequence(place));
  }

  spellings(letter: string): string[] {
    return this.changedSpellings[letter.charAt(0)]?.split(" ") ?? this.base.spellings(letter);
  }

  passage(skill: number): string {
    return this.ask(skill, (index, place) => index.passage(place));
  }

  passageKeys(): Float64Array {
    return this.merged(new Float64Array(this.size), (index) => index.passageKeys());
  }

  private ask<T>(skill: number, read: (index: PackedKeywords, place: number) => T): T {
    for (const { index, positions } of this.parts) {
      const place = positions.indexOf(skill);
      if (place >= 0) return read(index, place);
    }
    throw new RangeError(`The index has no skill ${skill}.`);
  }

  private merged<T extends Record<number, number>>(all: T, valuesOf: (index: PackedKeywords) => ArrayLike<number>): T {
    for (const { index, positions } of this.parts) {
      const values = valuesOf(index);
      for (let place = 0; place < positions.length; place++) {
        if (positions[place] !== GONE) all[positions[place] as number] = values[place] as number;
      }
    }
    return all;
  }
}
