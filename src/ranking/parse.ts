// Stage 1: from a request's text to its terms.

import { languageOf } from "../base/language";
import { everydayWords, functionWords, isEveryday } from "./common-words";
import { excerptOf } from "./excerpt";
import { findNamedSkills, type NamedSkills, withoutProhibitions } from "./instructions";
import { isRequest, slashCommand, typedText } from "./prompt";
import type { SkillIndex } from "./skill-index";
import { respell } from "./spelling";
import { isLatin, runsOf, termOf, wordsOf } from "./words";

/** Someone who searches wants a skill, while most prompts that the hook receives need none. */
export type Purpose = "search" | "hook";

export interface ParsedRequest extends NamedSkills {
  purpose: Purpose;
  /** What a model reads: the user's own words. It is empty if they ask for nothing. */
  text: string;
  /** All of its words, as typed. */
  runs: string[];
  /** The words that carry its subject, in order. */
  words: RequestWord[];
  /** The same words, with each term only once. */
  terms: RequestWord[];
  /** The share of `terms` that are everyday words or that the library knows. It is low for another language. */
  knownShare: number;
  language: number;
  /** Whether it is a few words with no grammar, as typed into a search box. */
  isKeywordList: boolean;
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
/** Up to this many words, a search may still be being typed. */
const SHORT_SEARCH = 3;

export function parseRequest(index: SkillIndex, input: string, purpose: Purpose): ParsedRequest {
  const ownWords = purpose === "search" ? typedText(input) || input : isRequest(input) ? typedText(input) : "";
  const { text: excerpt, prose, hadPaste } = excerptOf(ownWords);
  const wanted = withoutProhibitions(excerpt);
  // A command already says which skill is to run, so the hook does not rank its arguments.
  const text = purpose === "search" ? wanted || excerpt : slashCommand(ownWords) ? "" : plainWording(wanted);

  const typed = wordsOf(text);
  const isShortSearch = purpose === "search" && typed.length <= SHORT_SEARCH;
  const found = new Map([...new Set(typed)].map((word) => [word, lookUp(index, word)]));
  const unknown = [...found.values()].filter((word) => !functionWords.has(word.typed) && !isKnown(word));
  const corrections = correct(index, typed, unknown, isShortSearch);
  const words = typed.flatMap((word) => {
    const corrected = corrections.get(word) ?? word;
    return functionWords.has(corrected) ? [] : [{ ...(found.get(corrected) ?? lookUp(index, corrected)), typed: word }];
  });
  const terms = [...new Map(words.map((word) => [word.term, word])).values()];
  return {
    purpose,
    // A model reads past the typos of a sentence, but one or two words give it nothing else to go by.
    text: isShortSearch ? text.replace(/[a-z]+/gi, (word) => corrections.get(word.toLowerCase()) ?? word) : text,
    runs: runsOf(text),
    words,
    terms,
    knownShare: terms.filter(isKnown).length / Math.max(terms.length, 1),
    language: languageOf(text),
    isKeywordList: words.length <= SHORT_SEARCH && words.length === typed.length,
    hadPaste,
    ...findNamedSkills(index, slashCommand(ownWords) ? excerpt : prose),
  };
}

export function lookUp(index: SkillIndex, word: string): RequestWord {
  const term = termOf(word);
  return { typed: word, word, term, everyday: isEveryday(word), postings: index.postings(term) };
}

/** Evens out wordings that ask for the same. The model's vector moves with each, enough to flip a close decision. */
function plainWording(text: string): string {
  return text
    .replace(/^(?:(?:ok|okay|please|pls)\b[,.!]? +)+/i, "")
    .replace(/[.!?,]{0,9}(?: (?:please|pls)[.!?]{0,9})?$/i, "")
    .replace(/(?<=^|\s)(?:my|our)(?= )/gi, "the")
    .replace(/^[A-Z](?=[a-z]*\b)/, (letter) => letter.toLowerCase());
}

function isKnown({ everyday, postings }: RequestWord): boolean {
  return everyday || postings.length > 0;
}

/** Maps each unknown word to the word that was meant, where there is a likely one. */
function correct(
  index: SkillIndex,
  typed: readonly string[],
  unknown: readonly RequestWord[],
  mayBeUnfinished: boolean,
) {
  const corrections = new Map<string, string>();
  const latin = unknown.map(({ word }) => word).filter(isLatin);
  const plain = latin.filter((word) => /^[a-z]{3,}$/.test(word));
  if (plain.length > MAX_RESPELLED) return corrections;
  for (const word of plain) {
    const spellings = index.spellings(word.charAt(0));
    // A word without vowels is an abbreviation, such as a file format's older extension.
    const isUnfinished = (mayBeUnfinished && word === typed.at(-1)) || !/[aeiouy]/.test(word);
    const corrected =
      (isUnfinished ? spellings.find((spelling) => spelling.startsWith(word)) : undefined) ??
      (word.length > 3 ? respell(word, [...spellings, ...everydayWords, ...functionWords]) : undefined);
    if (corrected) corrections.set(word, corrected);
  }
  // Other languages have words that are one letter from English, so a text with many unknown words is left alone.
  return latin.length - corrections.size > Math.max(1, typed.length / 3) ? new Map<string, string>() : corrections;
}
