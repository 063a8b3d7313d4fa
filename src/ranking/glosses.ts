import { ENGLISH } from "../base/language";
import { functionWords } from "./common-words";
import { lookUp, type ParsedRequest, type RequestWord } from "./parse";
import type { ModelOutput } from "./similarity";
import type { SkillIndex } from "./skill-index";

/** An English word that the request may mean. It lets a request in another language match by keywords. */
export interface Gloss {
  word: RequestWord;
  weight: number;
}

/** A request that looks English, but of whose words the library knows less than this share, may not be. */
const MOSTLY_KNOWN = 0.75;
/** The cosine that a token has to some word by chance. */
const BY_CHANCE = 0.15;
/** Real words in Latin letters have more letters to a token than this, and random keys have fewer. */
const LETTERS_IN_A_TOKEN = 3.2;
const MAX_GLOSSES = 48;

export function needsGlosses({ language, knownShare }: ParsedRequest): boolean {
  return language !== ENGLISH || knownShare < MOSTLY_KNOWN;
}

/**
 * Tells whether the library knows none of its words, nothing points to another language, and the model reads it letter
 * by letter.
 */
export function isGibberish({ knownShare, language, text }: ParsedRequest, { nearWords }: ModelOutput): boolean {
  return knownShare === 0 && language === ENGLISH && text.length < LETTERS_IN_A_TOKEN * (nearWords ?? text).length;
}

/** Returns the glosses that are not among the request's own terms, the likeliest first. */
export function glossesOf(index: SkillIndex, request: ParsedRequest, { nearWords }: ModelOutput): Gloss[] {
  if (!nearWords) return [];
  const taken = new Set(request.terms.map(({ term }) => term));
  const glosses: Gloss[] = [];
  for (const near of nearWords.flat().sort((a, b) => b.cosine - a.cosine)) {
    if (glosses.length === MAX_GLOSSES || near.cosine <= BY_CHANCE) break;
    if (functionWords.has(near.word)) continue;
    const word = lookUp(index, near.word);
    if (taken.has(word.term)) continue;
    taken.add(word.term);
    glosses.push({ word, weight: (near.cosine - BY_CHANCE) / Math.sqrt(nearWords.length) });
  }
  return glosses;
}
