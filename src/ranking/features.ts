// The features that candidates are scored by. `npm run fit` finds a weight for each name here.

import { sum } from "../base/collections";
import { ENGLISH } from "../base/language";
import type { Hit } from "./evidence";
import type { ParsedRequest } from "./parse";
import type { Candidate, QueryContext } from "./retrieve";
import { isUnspaced } from "./words";

/** Named numbers: features, or the weights that they are multiplied by. */
export type Features = Record<string, number>;

/** A request that says more is likelier to be a task, up to this many terms. Beyond them it is a pasted page. */
const LONG_REQUEST = 20;
const OPENING_TERMS = 5;
/** The keyword score of a stray word, and that of a request in the skill's own words. */
const FAINT_KEYWORDS = 0.5;
const STRONG_KEYWORDS = 4;
/** A capital in the middle of a sentence. */
const PROPER_NOUN = /(?<=[a-z,] |[(/])[A-Z][A-Za-z0-9]+/g;

/** Returns how well one skill matches the request. */
export function matchFeatures({ request, mix, bestKeywordScore }: QueryContext, candidate: Candidate): Features {
  const { keywordScore, hits, phrases, nameWords, nameMention } = candidate;
  const termCount = Math.max(request.terms.length, 1);
  const rootLength = Math.sqrt(termCount);
  const byWords = mix.keywords;
  const similarity = mix.model * candidate.similarity;
  const phraseScore = sum(phrases, ({ inDescription, inBody }) => 1 - 1 / (1 + 2 * inDescription + inBody));
  return {
    keywords: byWords * keywordScore,
    rootKeywords: byWords * Math.sqrt(keywordScore),
    keywordShare: (byWords * keywordScore) / (bestKeywordScore + FAINT_KEYWORDS),
    termShare: (byWords * hits.length) / termCount,
    opening: (byWords * sum(hits, openingWeight)) / rootLength,
    phrases: (byWords * phraseScore) / rootLength,
    nameMention: nameMention === "distinctive" ? byWords / Math.sqrt(rootLength) : 0,
    everydayNameMention: nameMention === "everyday" ? byWords : 0,
    nameCoverage: (byWords * nameWords.filter(({ matched }) => matched).length) / Math.max(nameWords.length, 1),

    similarity,
    foreignSimilarity: request.language === ENGLISH ? 0 : similarity,
    // The model sees shared words too, so this lets the fit take back what both have counted.
    overlap: (Math.min(byWords, 1) * similarity * keywordScore) / (keywordScore + STRONG_KEYWORDS),
    glosses: mix.model * candidate.glossScore,
    sameLanguage: Number(candidate.sameLanguage),

    // These tell a general skill from a narrow one. A narrow one has a long name and names products.
    generality: candidate.generality,
    nameLength: Math.log(1 + nameWords.length),
    nameMissing: Math.log(1 + nameWords.filter(({ matched, everyday }) => !matched && !everyday).length),
    properNouns: Math.log(1 + new Set(candidate.skill.description.match(PROPER_NOUN)).size),
    descriptionLength: Math.log(5 + candidate.descriptionLength),
  };
}

/** Returns what else tells whether a match is right: the request itself, and how the skill stands among its rivals. */
export function contextFeatures(
  { request, model, librarySize }: QueryContext,
  candidate: Candidate,
  { behind, logShare }: { behind: number; logShare: number },
): Features {
  const standalone = model?.intent?.standalone ?? 0;
  const ifStandalone = Math.min(Math.max(standalone, 0), 1);
  return {
    constant: 1,
    behind,
    logShare,
    cosine: model?.family === "other" ? 0 : candidate.cosine,
    noSkillCosine: model?.noSkillCosine ?? 0,
    standalone,
    // A full request is often for a narrow skill and in that skill's words, while a remark is for a general one.
    standaloneGenerality: ifStandalone * candidate.generality,
    standaloneKeywords: ifStandalone * candidate.keywordScore,
    standaloneRunnerUp: behind > 0 ? ifStandalone : 0,
    needsSkill: model?.intent?.needsSkill ?? 0,
    length: Math.log(1 + Math.min(lengthInWords(request.terms), LONG_REQUEST)),
    knownShare: request.knownShare,
    foreign: Number(request.language !== ENGLISH),
    keywordList: Number(request.isKeywordList),
    paste: Number(request.hadPaste),
    librarySize: Math.log(librarySize + 20),
  };
}

export function weigh(features: Features, weights: Features): number {
  let total = 0;
  for (const name in features) total += (weights[name] ?? 0) * (features[name] as number);
  return total;
}

/** People say what they want first, and the circumstances after. */
function openingWeight({ rarity, strength, position }: Hit): number {
  return rarity * strength * Math.exp(-position / OPENING_TERMS);
}

/** A pair of characters says less than half as much as a word. */
function lengthInWords(terms: ParsedRequest["terms"]): number {
  return sum(terms, ({ word }) => (isUnspaced(word) ? 0.4 : 1));
}
