import { stemmer } from "stemmer";

// Plain ranges, because compiling Unicode property classes would cost each query about a millisecond.
const UNSPACED = "\\u0e01-\\u0e4e\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3";
const LETTER = "a-z0-9\\u00df-\\u00f6\\u00f8-\\u0dff\\u0e80-\\u1fff";
const WORD = new RegExp(`[${UNSPACED}]+|[${LETTER}]+(?:\\+\\+|#(?![${LETTER}]))?`, "g");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);

/** Longer runs are hashes and encoded data. */
const MAX_WORD = 40;
/** Enough of an inflected word to tell it from others, in languages for which we have no stemmer. */
const STEM_LETTERS = 6;

/** Lower-case words. Chinese, Japanese, Korean and Thai give overlapping pairs of characters instead. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const word of text.normalize("NFKC").toLowerCase().match(WORD) ?? []) {
    if (word.charCodeAt(0) < 0xe00 || !isUnspaced(word)) {
      if (word.length <= MAX_WORD) words.push(word);
    } else if (word.length === 1) words.push(word);
    else for (let at = 2; at <= word.length; at++) words.push(word.slice(at - 2, at));
  }
  return words;
}

/** The form under which a word is indexed. */
export function termOf(word: string): string {
  if (isUnspaced(word)) return word;
  const plain = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return isLatin(plain) ? stemmer(plain) : plain.slice(0, STEM_LETTERS);
}

/** A name however it is spaced or cased. */
export function squash(text: string): string {
  return (text.normalize("NFKC").toLowerCase().match(WORD) ?? []).join("");
}

export function isLatin(word: string): boolean {
  return word.charCodeAt(0) < 0x250;
}

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}
