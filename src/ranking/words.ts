import { stemmer } from "stemmer";
import { foreignFunctionWords } from "./common-words";

// Plain ranges, because compiling Unicode property classes would cost each query about a millisecond.
const UNSPACED = "\\u0e01-\\u0e4e\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3";
const LETTER = "a-z0-9\\u00df-\\u00f6\\u00f8-\\u0dff\\u0e80-\\u1fff";
const RUN = new RegExp(`[${UNSPACED}]+|[${LETTER}]+(?:\\+\\+|#(?![${LETTER}]))?`, "g");

/** Longer runs are hashes and encoded data. */
const MAX_WORD = 40;
/** Enough of an inflected word to tell it from others, in languages for which we have no stemmer. */
const STEM_LETTERS = 6;

/** Languages, as far as a glance at the words can tell them apart. */
export const ENGLISH = 0;
const OTHER_LATIN = 1;
const UNSPACED_SCRIPT = 2;
const OTHER_SCRIPT = 3;

/** Lower-case words. Chinese, Japanese, Korean and Thai give overlapping pairs of characters instead. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of runsOf(text)) {
    if (isUnspaced(run) && run.length > 1) for (let at = 2; at <= run.length; at++) words.push(run.slice(at - 2, at));
    else if (run.length <= MAX_WORD) words.push(run);
  }
  return words;
}

/** Lower-case runs of letters and digits, which also end where the script changes to or from an unspaced one. */
export function runsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(RUN) ?? [];
}

/** A name however it is spaced or cased. */
export function squash(text: string): string {
  return runsOf(text).join("");
}

/** The form under which a word is indexed. */
export function termOf(word: string): string {
  if (isUnspaced(word)) return word;
  const plain = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return isLatin(word) ? stemmer(plain) : plain.slice(0, STEM_LETTERS);
}

/**
 * Technical text in any language is full of English words, so a fair part of another language decides. Where the words
 * are `unfamiliar`, one sign is enough.
 */
export function languageOf(words: readonly string[], unfamiliar = false): number {
  const foreign = words.filter((word) => !isLatin(word));
  if (foreign.length > words.length / 4)
    return foreign.filter(isUnspaced).length > foreign.length / 2 ? UNSPACED_SCRIPT : OTHER_SCRIPT;
  const signs = words.filter((word) => foreignFunctionWords.has(word) || /[\u00df-\u024f]/.test(word));
  return signs.length > Math.max(words.length / 8, unfamiliar ? 0 : 1) ? OTHER_LATIN : ENGLISH;
}

export function isLatin(word: string): boolean {
  return word.charCodeAt(0) < 0x250;
}

export function isUnspaced(word: string): boolean {
  const code = word.charCodeAt(0);
  return code > 0x3000 || (code > 0xe00 && code < 0xe80);
}
