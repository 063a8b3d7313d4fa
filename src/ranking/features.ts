// The numbers that the judge weighs. `npm run fit` finds a weight for each name here.

import { sum } from "../base/collections";
import { ENGLISH } from "../base/language";
import { replyWords } from "./common-words";
import { type Hit, isDescribing } from "./evidence";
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

/** How well one skill matches the request. */
export function matchFeatures(context: QueryContext, candidate: Candidate): Features {
  const { request, mix, bestKeywordScore, totalRarity } = context;
  const { keywordScore, hits, phrases, nameWords, nameMention } = candidate;
  const rootLength = Math.sqrt(Math.max(request.terms.length, 1));
  const similarity = mix.model * candidate.similarity;
  const foreign = Number(request.language !== ENGLISH);
  const phraseScore = sum(phrases, ({ inDescription, inBody }) => 1 - 1 / (1 + 2 * inDescription + inBody));
  const described = hits.filter(({ place }) => isDescribing(place));
  const features: Features = {
    keywords: keywordScore,
    rootKeywords: Math.sqrt(keywordScore),
    keywordShare: keywordScore / (bestKeywordScore + FAINT_KEYWORDS),
    knownKeywords: keywordScore * request.knownShare,
    foreignKeywords: foreign * Math.sqrt(keywordScore),
    describedKeywords: sum(described, weightOf) / rootLength,
    coverage: sum(hits, weightOf) / Math.max(totalRarity, 1),
    rareWords: Math.log(1 + described.filter(({ word }) => !word.everyday).length),
    // People say what they want first, and the circumstances after.
    opening: sum(hits, (hit) => weightOf(hit) * Math.exp(-hit.position / OPENING_TERMS)) / rootLength,
    phrases: phraseScore / rootLength,
    rootPhrases: Math.sqrt(phraseScore / rootLength),
    nameMention: nameMention === "distinctive" ? 1 / Math.sqrt(rootLength) : 0,
    nameCoverage: nameWords.filter(({ matched }) => matched).length / Math.max(nameWords.length, 1),
    // A rare word of the name that the request lacks is often the product or the language that the skill is limited to.
    nameMissing: Math.log(1 + nameWords.filter(({ matched, everyday }) => !matched && !everyday).length),
    nameLength: Math.log(1 + nameWords.length),
  };
  if (mix.keywords !== 1) for (const name in features) features[name] = mix.keywords * (features[name] as number);
  features.similarity = similarity;
  features.foreignSimilarity = foreign * similarity;
  // The model sees shared words too, so this lets the fit take back what both have counted.
  features.overlap = (Math.min(mix.keywords, 1) * similarity * keywordScore) / (keywordScore + STRONG_KEYWORDS);
  features.glosses = mix.model * candidate.glossScore;
  features.sameLanguage = Number(candidate.sameLanguage);
  return features;
}

/** What else tells whether a match is right: the request itself, and how the skill stands among its rivals. */
export function contextFeatures(
  { request, model, librarySize }: QueryContext,
  candidate: Candidate,
  standing: { logShare: number; behind: number },
): Features {
  const { terms, runs, text } = request;
  return {
    constant: 1,
    behind: standing.behind,
    logShare: standing.logShare,
    cosine: model?.family === "other" ? 0 : candidate.cosine,
    noSkillCosine: model?.noSkillCosine ?? 0,
    length: Math.log(1 + Math.min(lengthInWords(terms), LONG_REQUEST)),
    known: request.knownShare,
    everyday: 1 - terms.filter(({ everyday }) => !everyday).length / Math.max(terms.length, 1),
    foreign: Number(request.language !== ENGLISH),
    keywordList: Number(request.isKeywordList),
    paste: Number(request.hadPaste),
    reply: Number(replyWords.has(runs[0] ?? "")),
    question: Number(/[?？]$/.test(text)),
    librarySize: Math.log(librarySize + 20),
  };
}

export function weigh(features: Features, weights: Features): number {
  let total = 0;
  for (const name in features) total += (weights[name] ?? 0) * (features[name] as number);
  return total;
}

function weightOf({ rarity, strength }: Hit): number {
  return rarity * strength;
}

/** A pair of characters says less than half as much as a word. */
function lengthInWords(terms: ParsedRequest["terms"]): number {
  return sum(terms, ({ word }) => (isUnspaced(word) ? 0.4 : 1));
}
