import { languageOf } from "../base/language";
import { functionWords } from "./common-words";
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
  SPELLING_MARK,
  termCode,
} from "./skill-index";
import { isLatin, squash, termOf, wordsOf } from "./words";

export interface SkillText extends SkillMetadata {
  body: string;
}

/** All that the index keeps of one skill. */
export interface Profile {
  /** Each term with its packed counts. */
  terms: Map<string, number>;
  sequence: Uint16Array;
  descriptionLength: number;
  bodyLength: number;
  language: number;
  /** What a model reads of it. */
  passage: string;
}

/** Each word's term, or nothing for a word that is not indexed. Sharing one between skills saves most stemming. */
export type Stems = Map<string, string | null>;

/** A body is indexed up to this many characters, several times what the specification advises. */
const BODY_CHARACTERS = 64_000;

export function profileOf(text: SkillText, stems: Stems): Profile {
  const terms = new Map<string, number>();
  const sequence: number[] = [];
  const { purpose, refusals } = splitRefusals(text.description);
  const nameWords = wordsOf(text.names.join(" "));
  const purposeWords = wordsOf(purpose);

  const described = termsOf(purposeWords, stems);
  for (const term of described) {
    const counts = terms.get(term) ?? 0;
    if (inDescription(counts) < MAX_IN_DESCRIPTION) terms.set(term, counts + IN_DESCRIPTION);
    sequence.push(termCode(term));
  }
  for (const term of termsOf(nameWords, stems)) terms.set(term, (terms.get(term) ?? 0) | IN_NAME);
  for (const term of termsOf(wordsOf(refusals), stems)) if (!terms.has(term)) terms.set(term, IN_REFUSAL);
  const body = termsOf(wordsOf(text.body.slice(0, BODY_CHARACTERS)), stems);
  for (const term of body) {
    const counts = terms.get(term) ?? 0;
    if (inBody(counts) < MAX_IN_BODY) terms.set(term, counts + 1);
    sequence.push(termCode(term));
  }
  for (const name of text.names) terms.set(NAME_MARK + squash(name), 0);
  for (const word of [...nameWords, ...purposeWords])
    if (word.length > 2 && isLatin(word)) terms.set(SPELLING_MARK + word, 0);

  return {
    terms,
    sequence: Uint16Array.from(sequence),
    descriptionLength: described.length,
    bodyLength: Math.min(body.length, 0xffff),
    language: languageOf(purpose),
    passage: `${text.names[0]?.replaceAll("-", " ")}. ${purpose.trim()}`,
  };
}

function termsOf(words: readonly string[], stems: Stems): string[] {
  const terms: string[] = [];
  for (const word of words) {
    let term = stems.get(word);
    if (term === undefined) {
      term = functionWords.has(word) ? null : termOf(word);
      stems.set(word, term);
    }
    if (term !== null) terms.push(term);
  }
  return terms;
}
