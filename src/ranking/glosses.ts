import type { Meaning } from "./closeness";
import { functionWords } from "./common-words";
import { loanwordsIn } from "./loanwords";
import { lookUp, type Reading, type RequestWord, readRequest, SEARCH_WORDS } from "./request";
import { inDescription, type SkillIndex } from "./skill-index";
import { ENGLISH, wordsOf } from "./words";

/** An English word that the request may mean. It lets a request in another language match by keywords. */
export interface Gloss {
  word: RequestWord;
  weight: number;
}

type Guess = { word: string; cosine: number; typed?: string };

/** A request that looks English, but of whose words the library knows less than this share, may not be. */
const MOSTLY_KNOWN = 0.75;
/** The cosine that a token has to some word by chance. */
const BY_CHANCE = 0.15;
/** A word that sounds the same weighs as much as a token at this cosine. */
const SOUNDS_ALIKE = 0.75;
/** Real words in Latin letters have more to a token, and random keys fewer. */
const LETTERS_IN_A_TOKEN = 3.2;
const MAX_GLOSSES = 48;
/** Katakana marks a word as borrowed. In other scripts a native word can sound like a short English one. */
const SURE_LETTERS = 7;
/** Hiragana, and the Korean verb "to do", which makes a verb of a borrowed noun. */
const GRAMMAR = /[ぁ-ゖ]|[하해][가-힣]*/g;

export function wantsGlosses({ language, known }: Reading): boolean {
  return language !== ENGLISH || known < MOSTLY_KNOWN;
}

/** Words that the library does not know, with no sign of another language, and which the model reads letter by letter. */
export function isGibberish({ known, language, text }: Reading, meaning: Meaning | undefined): boolean {
  const tokens = meaning?.nearWords?.length ?? text.length;
  return known === 0 && language === ENGLISH && text.length < LETTERS_IN_A_TOKEN * tokens;
}

/** Those that the request does not hold as they are, the likeliest first. */
export function glossesOf(index: SkillIndex, reading: Reading, { nearWords }: Meaning): Gloss[] {
  if (!nearWords) return [];
  const loanwords = loanwordsIn(index, reading.runs).map((loanword) => ({ ...loanword, cosine: SOUNDS_ALIKE }));
  const guesses: Guess[] = [...loanwords, ...nearWords.flat()].sort((a, b) => b.cosine - a.cosine);
  const taken = new Set(reading.terms.map(({ term }) => term));
  const glosses: Gloss[] = [];
  for (const guess of guesses) {
    if (glosses.length === MAX_GLOSSES || guess.cosine <= BY_CHANCE) break;
    if (functionWords.has(guess.word)) continue;
    const word = { ...lookUp(index, guess.word), typed: guess.typed ?? guess.word };
    if (taken.has(word.term)) continue;
    taken.add(word.term);
    glosses.push({ word, weight: (guess.cosine - BY_CHANCE) / Math.sqrt(nearWords.length) });
  }
  return glosses;
}

/** A short search that is all loanwords, read as the English that it spells, unless a description has it as typed. */
export function spelledOut(index: SkillIndex, { runs }: Reading): Reading[] {
  if (runs.length > SEARCH_WORDS) return [];
  const sure = loanwordsIn(index, runs)
    .filter(({ word, typed }) => /^[ァ-ー]/.test(typed) || word.length >= SURE_LETTERS)
    .filter(({ typed }) => !isDescribedAs(index, typed));
  const text = sure
    .reduce((left, { word, typed }) => left.replace(typed, ` ${word} `), runs.join(" "))
    .replace(GRAMMAR, "");
  if (sure.length === 0 || !/^[a-z\d ]+$/.test(text)) return [];
  const reading = readRequest(index, text);
  for (const one of reading.words) one.typed = sure.find(({ word }) => word === one.word)?.typed ?? one.typed;
  return [reading];
}

/** By its start alone, since the rest may be an ending. */
function isDescribedAs(index: SkillIndex, typed: string): boolean {
  return wordsOf(typed)
    .slice(0, 2)
    .every((word) => lookUp(index, word).postings.some(inDescription));
}
