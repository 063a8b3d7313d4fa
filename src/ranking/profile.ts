import { languageOf } from "../base/language";
import { functionWords } from "./common-words";
import { PieceCache } from "./piece-cache";
import { splitRefusals } from "./refusal";
import {
  IN_DESCRIPTION,
  IN_NAME,
  IN_REFUSAL,
  inBody,
  inDescription,
  MAX_IN_BODY,
  MAX_IN_DESCRIPTION,
  NAME_MARK,
  type SkillMetadata,
  termCode,
} from "./skill-index";
import { termOf, withoutSeparators, wordsOf } from "./words";

export interface SkillText extends SkillMetadata {
  /** Its bytes in UTF-8. */
  body: Buffer;
}

/** All that the index keeps of one skill. */
export interface AnalysedSkill {
  /** The ids of its terms, and the packed counts of each. */
  terms: Uint32Array;
  counts: Uint16Array;
  sequence: Uint16Array;
  /** The words of its names and description, to which a mistyped word may be corrected. */
  spellings: string;
  descriptionLength: number;
  bodyLength: number;
  language: number;
  /** What a model reads of it. */
  passage: string;
}

/** A body is indexed up to this many characters, several times what the specification advises. */
const BODY_CHARACTERS = 64_000;
/** The id of a word that is not indexed. */
const NOT_INDEXED = -1;

/**
 * Analyses the skills of one index. It numbers the terms, so that counting needs no strings.
 */
export class SkillAnalyser {
  /** The terms by their ids. */
  readonly terms: string[] = [];
  private readonly codes: number[] = [];
  /** By id, the counts in the skill that is being profiled. They are all zero between skills. */
  private readonly counts: number[] = [];
  private readonly idsByTerm = new Map<string, number>();
  private readonly idsByWord = new Map<string, number>();
  private readonly pieces = new PieceCache((piece) =>
    wordsOf(piece)
      .map((word) => this.idOfWord(word))
      .filter((id) => id !== NOT_INDEXED),
  );

  profile(text: SkillText): AnalysedSkill {
    const { purpose, refusals } = splitRefusals(text.description);
    const nameWords = wordsOf(text.names.join(" "));
    const purposeWords = wordsOf(purpose);
    const described = this.idsOf(purposeWords);
    const sequence = [...described];
    this.pieces.addIds(indexedPart(text.body), sequence);
    const found = [...new Set(text.names.map((name) => this.idOfTerm(NAME_MARK + withoutSeparators(name))))];

    const count = (ids: readonly number[], add: (counts: number) => number) => {
      for (const id of ids) {
        const counts = this.counts[id] as number;
        if (counts === 0) found.push(id);
        this.counts[id] = add(counts);
      }
    };
    count(described, (counts) => (inDescription(counts) < MAX_IN_DESCRIPTION ? counts + IN_DESCRIPTION : counts));
    count(this.idsOf(nameWords), (counts) => counts | IN_NAME);
    count(this.idsOf(wordsOf(refusals)), (counts) => counts || IN_REFUSAL);
    countBody(sequence, described.length, this.counts, found);
    const counts = valuesAt(this.counts, found);
    for (const id of found) this.counts[id] = 0;

    return {
      terms: new Uint32Array(found),
      counts,
      sequence: valuesAt(this.codes, sequence),
      spellings: [...new Set([...nameWords, ...purposeWords].filter((word) => /^[a-z].{2}/.test(word)))].join(" "),
      descriptionLength: described.length,
      bodyLength: Math.min(sequence.length - described.length, 0xffff),
      language: languageOf(purpose),
      passage: `${text.names[0]?.replaceAll("-", " ")}. ${purpose.trim()}`,
    };
  }

  /** The words of names and descriptions are few, so each is stemmed only once. */
  private idsOf(words: readonly string[]): number[] {
    const ids: number[] = [];
    for (const word of words) {
      let id = this.idsByWord.get(word);
      if (id === undefined) {
        id = this.idOfWord(word);
        this.idsByWord.set(word, id);
      }
      if (id !== NOT_INDEXED) ids.push(id);
    }
    return ids;
  }

  private idOfWord(word: string): number {
    return functionWords.has(word) ? NOT_INDEXED : this.idOfTerm(termOf(word));
  }

  private idOfTerm(term: string): number {
    const known = this.idsByTerm.get(term);
    if (known !== undefined) return known;
    this.idsByTerm.set(term, this.terms.length);
    this.codes.push(termCode(term));
    this.counts.push(0);
    return this.terms.push(term) - 1;
  }
}

function indexedPart(body: Buffer): Buffer {
  return body.length <= BODY_CHARACTERS ? body : Buffer.from(body.toString().slice(0, BODY_CHARACTERS));
}

/** Counts the terms from `start` on, and adds the new ones to `found`. Nearly all of a library's words pass here. */
function countBody(sequence: readonly number[], start: number, counts: number[], found: number[]): void {
  for (let at = start; at < sequence.length; at++) {
    const id = sequence[at] as number;
    const earlier = counts[id] as number;
    if (earlier === 0) found.push(id);
    if (inBody(earlier) < MAX_IN_BODY) counts[id] = earlier + 1;
  }
}

function valuesAt(values: readonly number[], ids: readonly number[]): Uint16Array {
  const picked = new Uint16Array(ids.length);
  for (let at = 0; at < ids.length; at++) picked[at] = values[ids[at] as number] as number;
  return picked;
}
