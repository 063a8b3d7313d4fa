import { sum } from "../base/collections";
import type { Gloss } from "./glosses";
import type { ParsedRequest, RequestWord } from "./parse";
import { inBody, inDescription, inName, inRefusal, type SkillIndex, skillOf } from "./skill-index";

/** What one mention is worth in the name and in the body, where one in the description is worth 1. */
const NAME_WEIGHT = 3;
const BODY_WEIGHT = 0.15;
/**
 * This is BM25's k1, the term frequency at which a term has given half of what it can. From 0.7 to 2 ranks much the
 * same.
 */
const K1 = 1;
/** Lengths of a typical skill, in terms. They are fixed so that a score does not depend on what else is installed. */
const TYPICAL_DESCRIPTION = 45;
const TYPICAL_BODY = 1000;
/**
 * Five skills say little about how rare a word is. So document frequencies are smoothed as if this many more skills
 * were installed, which hold an everyday word often and any other seldom.
 */
const PRIOR_SKILLS = 100;
const PRIOR_EVERYDAY = 20;
const PRIOR_OTHER = 0.7;

/** What a word that no skill has adds to a request's length. It is little, so that one English term counts in a Chinese request. */
const UNKNOWN_TERM = 0.3;

export interface KeywordScores {
  /** Each skill's BM25F, divided by the root of the request's length so that long and short requests compare. */
  scores: Float32Array;
  words: readonly RequestWord[];
  /** The inverse document frequency of each of the words. */
  rarities: number[];
}

export function scoreKeywords(index: SkillIndex, { terms }: ParsedRequest): KeywordScores {
  const scores = new Float32Array(index.size);
  const length = sum(terms, ({ postings }) => (postings.length > 0 ? 1 : UNKNOWN_TERM));
  const rarities = terms.map((term) => addTerm(index, term, scores, 1 / Math.sqrt(Math.max(length, 1))));
  return { scores, words: terms, rarities };
}

/** Returns each skill's BM25F for the glosses, as they are weighted. */
export function scoreGlosses(index: SkillIndex, glosses: readonly Gloss[]): KeywordScores {
  const scores = new Float32Array(index.size);
  const rarities = glosses.map(({ word, weight }) => addTerm(index, word, scores, weight));
  return { scores, words: glosses.map(({ word }) => word), rarities };
}

/** Returns the saturated term frequency, from 0 to 1, which says how much the skill is about the posting's term. */
export function termWeightOf(index: SkillIndex, entry: number): number {
  if (inRefusal(entry)) return 0;
  const skill = skillOf(entry);
  // However short a description, a word in it counts for less than one in the name.
  const description = Math.max(0.25 + (0.75 * (index.descriptionLengths[skill] as number)) / TYPICAL_DESCRIPTION, 0.55);
  const body = 0.1 + (0.9 * (index.bodyLengths[skill] as number)) / TYPICAL_BODY;
  const weight =
    NAME_WEIGHT * inName(entry) + inDescription(entry) / description + (BODY_WEIGHT * inBody(entry)) / body;
  return weight / (weight + K1);
}

function addTerm(index: SkillIndex, { postings, everyday }: RequestWord, scores: Float32Array, share: number): number {
  const strengths = new Float32Array(postings.length);
  // A passing mention in a body makes a word less common than a place in a description does.
  let frequency = everyday ? PRIOR_EVERYDAY : PRIOR_OTHER;
  for (let at = 0; at < postings.length; at++) {
    strengths[at] = termWeightOf(index, postings[at] as number);
    frequency += strengths[at] as number;
  }
  const rarity = Math.log((index.size + PRIOR_SKILLS) / frequency);
  for (let at = 0; at < postings.length; at++) {
    const skill = skillOf(postings[at] as number);
    scores[skill] = (scores[skill] as number) + (strengths[at] as number) * rarity * share;
  }
  return rarity;
}
