import { sum } from "../base/collections";
import type { Meaning } from "./closeness";
import { replyWords } from "./common-words";
import type { Evidence, Hit } from "./evidence";
import type { Reading } from "./request";
import { ENGLISH, isUnspaced } from "./words";

/** Named numbers: features, or the weights that they are multiplied by. */
export type Features = Record<string, number>;

/** What is true of the request, whichever the skill. */
export interface Setting {
  reading: Reading;
  meaning?: Meaning;
  skills: number;
  /** The sum of its terms' rarities. */
  rarity: number;
  /** The highest keyword score of any skill. */
  bestKeywords: number;
  /** How much keywords and the model count: 1 as fitted, 0 not at all. */
  keywordScale: number;
  modelScale: number;
}

/** What is known of every skill, before any is read. */
export interface Signals {
  keywords: number;
  glosses: number;
  closeness: number;
  cosine: number;
  /** 1 if it shares a language other than English with the request. */
  sameLanguage: number;
}

/** A request that says more is likelier to be a task, up to this many terms. Beyond them it is a pasted page. */
const LONG_REQUEST = 20;
const OPENING_TERMS = 5;
/** Keyword scores: that of a stray word, and that of a request in the skill's own words. */
const FAINT_KEYWORDS = 0.5;
const STRONG_KEYWORDS = 4;
/** The features of the best skill's suit that also tell whether any skill is wanted. */
const SUIT_FOR_NEED = [
  "constant",
  "rootKeywords",
  "closeness",
  "glosses",
  "length",
  "searchCoverage",
  "foreign",
  "foreignCloseness",
  "foreignKeywords",
];

/**
 * Orders the skills. `known` hands a request in the library's own words to the keywords. The model sees shared words
 * too, so `overlap` takes back what both have counted. Sharing a language earns points that the subject has not earned.
 */
export function rankingFeatures(setting: Setting, signals: Signals, evidence?: Evidence): Features {
  const { keywordScale, modelScale } = setting;
  const { known, language } = setting.reading;
  const phrases = evidence?.phrases ?? [];
  const phraseWeight = sum(phrases, ({ inDescription, inBody }) => 1 - 1 / (1 + 2 * inDescription + inBody));
  return {
    keywords: keywordScale * signals.keywords,
    keywordShare: (keywordScale * signals.keywords) / (setting.bestKeywords + FAINT_KEYWORDS),
    knownKeywords: keywordScale * signals.keywords * known,
    rootKeywords: keywordScale * Math.sqrt(signals.keywords),
    closeness: modelScale * signals.closeness,
    overlap:
      (Math.min(keywordScale, modelScale) * signals.closeness * signals.keywords) /
      (signals.keywords + STRONG_KEYWORDS),
    glosses: modelScale * signals.glosses,
    foreignCloseness: modelScale * signals.closeness * Number(language !== ENGLISH),
    sameLanguage: signals.sameLanguage,
    phrases: (keywordScale * phraseWeight) / rootLength(setting),
    named: keywordScale * namedWeight(setting, evidence),
    opening: (keywordScale * sum(evidence?.hits ?? [], openingWeight)) / rootLength(setting),
    // The more words in a name, the narrower the skill, and the less often it is the one.
    nameLength: Math.log(1 + (evidence?.nameWords ?? 0)),
  };
}

/** Decides whether a skill suits the request, by its own evidence alone, so that it holds whatever else is installed. */
export function suitFeatures(setting: Setting, signals: Signals, evidence: Evidence): Features {
  const { reading, keywordScale, modelScale } = setting;
  const { terms, isSearch } = reading;
  const foreign = Number(reading.language !== ENGLISH);
  const {
    rootKeywords = 0,
    closeness = 0,
    glosses = 0,
    phrases = 0,
    named = 0,
  } = rankingFeatures(setting, signals, evidence);
  const coverage = (hits: readonly Hit[]) =>
    (keywordScale * sum(hits, ({ rarity, strength }) => rarity * strength)) / Math.max(setting.rarity, 1);
  const length = Math.log(1 + Math.min(lengthInWords(terms), LONG_REQUEST));
  return {
    constant: 1,
    rootKeywords,
    rootPhrases: Math.sqrt(phrases),
    named,
    closeness,
    glosses,
    cosine: modelScale * signals.cosine,
    sameLanguage: signals.sameLanguage,
    length,
    known: reading.known,
    searchCoverage: isSearch ? coverage(evidence.hits.filter(({ word }) => !word.everyday)) : 0,
    foreign,
    foreignCloseness: foreign * closeness,
    foreignKeywords: foreign * rootKeywords,
  };
}

/**
 * Decides whether the request wants a skill at all, since a remark made in passing can share its subject with one.
 * `best` is the best skill's suit features, and `lead` its share of the ranking's probability.
 */
export function needFeatures({ reading, meaning, skills }: Setting, best: Features, lead: number): Features {
  const { terms, runs, text } = reading;
  return {
    ...Object.fromEntries(SUIT_FOR_NEED.map((name) => [name, best[name] ?? 0])),
    lead,
    task: meaning?.task ?? 0,
    everyday: 1 - terms.filter(({ everyday }) => !everyday).length / Math.max(terms.length, 1),
    reply: Number(replyWords.has(runs[0] ?? "")),
    paste: Number(reading.hadPaste),
    question: Number(/[?？]$/.test(text)),
    // People say whose thing it is when they bring it up, not when they return to it.
    introduces: Number(runs.includes("my") || runs.includes("our")),
    skills: Math.log(skills + 20),
  };
}

export function weigh(features: Features, weights: Features): number {
  let total = 0;
  for (const name in weights) total += (weights[name] ?? 0) * (features[name] ?? 0);
  return total;
}

/** People say what they want first, and the circumstances after. */
function openingWeight({ rarity, strength, position }: Hit): number {
  return rarity * strength * Math.exp(-position / OPENING_TERMS);
}

/** A pair of characters says less than half as much as a word. */
function lengthInWords(terms: Reading["terms"]): number {
  return sum(terms, ({ word }) => (isUnspaced(word) ? 0.4 : 1));
}

function namedWeight(setting: Setting, evidence: Evidence | undefined): number {
  return evidence?.named && !evidence.named.common ? 1 / Math.sqrt(rootLength(setting)) : 0;
}

function rootLength({ reading }: Setting): number {
  return Math.sqrt(Math.max(reading.terms.length, 1));
}
