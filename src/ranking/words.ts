import { stemmer } from "stemmer";
import { UNSPACED_LETTERS } from "../base/language";
import { isAscii } from "../base/text";

const LETTER = "a-z0-9\\u00df-\\u00f6\\u00f8-\\u0dff\\u0e80-\\u1fff";
const RUN = new RegExp(`[${UNSPACED_LETTERS}]+|[${LETTER}]+(?:\\+\\+|#(?![${LETTER}]))?`, "g");

/** Pronouns and particles. A pair with one of them would match every "help me to" in any description. */
const CHINESE_FUNCTION_WORD = /[我你您帮幫的了个個这這那吗嗎把]/;

/** Longer runs are hashes and encoded data. */
const MAX_WORD = 40;
/** Enough of an inflected word to tell it from others, in languages for which we have no stemmer. */
const STEM_LETTERS = 6;

/** Lower-case words. Chinese, Japanese, Korean and Thai give overlapping pairs of characters instead. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of runsOf(text)) {
    if (!isUnspaced(run)) {
      if (run.length <= MAX_WORD) words.push(run);
      continue;
    }
    for (const part of run.split(CHINESE_FUNCTION_WORD)) {
      if (part.length === 1) words.push(part);
      for (let at = 2; at <= part.length; at++) words.push(part.slice(at - 2, at));
    }
  }
  return words;
}

/** Lower-case runs of letters and digits, which also end where the script changes to or from an unspaced one. */
export function runsOf(text: string): string[] {
  // Normalising changes no ASCII text, and costs more than the test.
  return (isAscii(text) ? text : text.normalize("NFKC")).toLowerCase().match(RUN) ?? [];
}

/** Returns the same text for a name however it is spaced or cased. */
export function withoutSeparators(text: string): string {
  return runsOf(text).join("");
}

/** Returns the form under which a word is indexed. */
export function termOf(word: string): string {
  if (isUnspaced(word)) return word;
  const plain = isAscii(word) ? word : word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return isLatin(word) ? stemmer(plain) : plain.slice(0, STEM_LETTERS);
}

export function isLatin(word: string): boolean {
  return word.charCodeAt(0) < 0x250;
}

export function isUnspaced(word: string): boolean {
  const code = word.charCodeAt(0);
  return code > 0x3000 || (code > 0xe00 && code < 0xe80);
}
