import { everydayWords, functionWords, isEveryday } from "./common-words";
import { excerptOf } from "./excerpt";
import type { SkillIndex } from "./skill-index";
import { respell } from "./spelling";
import { isLatin, languageOf, runsOf, termOf, wordsOf } from "./words";

/** A request, as read against one library. */
export interface Reading {
  /** For a model: the excerpt, with its typos mended. */
  text: string;
  /** All of its words, as typed. */
  runs: string[];
  /** The words that carry its subject, in order. */
  words: RequestWord[];
  /** The same, each term once. */
  terms: RequestWord[];
  /** The share of `terms` that are everyday words or that the library knows. It is low for another language. */
  known: number;
  /** One of the few that `languageOf` tells apart. */
  language: number;
  /** A few words with no grammar, as typed into a search box. */
  isSearch: boolean;
  hadPaste: boolean;
}

export interface RequestWord {
  typed: string;
  /** What we took it for: another word, if it was mistyped or unfinished. */
  word: string;
  term: string;
  everyday: boolean;
  postings: Uint32Array;
}

/** A request with more unknown words than this is in another language, or is not prose. */
const MAX_RESPELLED = 8;
/** Up to this share of known words, a request is unlikely to be English. */
const UNFAMILIAR = 0.5;
/** Up to this many words, a request may be a search that is still being typed. */
export const SEARCH_WORDS = 3;

export function readRequest(index: SkillIndex, request: string): Reading {
  const { text: excerpt, hadPaste } = excerptOf(request);
  const typed = wordsOf(excerpt);
  const looked = new Map<string, RequestWord>();
  const lookUpOnce = (word: string): RequestWord => {
    const found = looked.get(word) ?? lookUp(index, word);
    looked.set(word, found);
    return found;
  };
  const isUnknown = (word: string) => !functionWords.has(word) && !isKnown(lookUpOnce(word));
  const mended = mend(index, typed, isUnknown);

  const words = typed.flatMap((word) => {
    const meant = mended.get(word) ?? word;
    return functionWords.has(meant) ? [] : [{ ...lookUpOnce(meant), typed: word }];
  });
  const terms = [...new Map(words.map((word) => [word.term, word])).values()];
  const known = terms.filter(isKnown).length / Math.max(terms.length, 1);
  return {
    text: mended.size > 0 ? excerpt.replace(/[a-z]+/gi, (word) => mended.get(word.toLowerCase()) ?? word) : excerpt,
    runs: runsOf(excerpt),
    words,
    terms,
    known,
    language: languageOf(typed, known <= UNFAMILIAR),
    hadPaste,
    isSearch: words.length <= SEARCH_WORDS && words.length === typed.length,
  };
}

export function lookUp(index: SkillIndex, word: string): RequestWord {
  const term = termOf(word);
  return { typed: word, word, term, everyday: isEveryday(word), postings: index.postings(term) };
}

function isKnown({ everyday, postings }: RequestWord): boolean {
  return everyday || postings.length > 0;
}

/** What the words that nobody knows were meant to be. */
function mend(index: SkillIndex, typed: readonly string[], isUnknown: (word: string) => boolean): Map<string, string> {
  const mended = new Map<string, string>();
  const unknown = [...new Set(typed)].filter((word) => /^[a-z]{3,}$/.test(word) && isUnknown(word));
  if (unknown.length > MAX_RESPELLED) return mended;
  for (const word of unknown) {
    const spellings = index.spellings(word.charAt(0));
    const unfinished = word === typed.at(-1) && typed.length <= SEARCH_WORDS;
    const meant =
      (unfinished ? spellings.find((spelling) => spelling.startsWith(word)) : undefined) ??
      (word.length > 3 ? respell(word, [...spellings, ...everydayWords, ...functionWords]) : undefined);
    if (meant) mended.set(word, meant);
  }
  // Other languages have words that are one letter from English. They are left alone.
  const left = typed.filter((word) => isLatin(word) && isUnknown(word) && !mended.has(word));
  return left.length > Math.max(1, typed.length / 3) ? new Map() : mended;
}
