import type { Evidence, Hit } from "./evidence";

/** Named numbers: features, or the weights that they are multiplied by. */
export type Features = Record<string, number>;

/** What is true of the request, whichever the skill. */
export interface Setting {
  skills: number;
  /** How many different words carry its subject. */
  terms: number;
  /** The sum of their rarities. */
  rarity: number;
  known: number;
  everydayShare: number;
  ordinary: number;
  /** How much keywords and the model count: 1 as fitted, 0 not at all. */
  keywordScale: number;
  modelScale: number;
}

/** What is known of every skill, before any is read. */
export interface Signals {
  keywords: number;
  closeness: number;
  cosine: number;
  /** 1 if it shares a script other than Latin with the request. */
  sameScript: number;
}

/**
 * Orders the skills. `known` hands a request in another language to the model, and one in the library's own words to
 * the keywords. Sharing a script earns points from both that the subject has not earned, so it is weighed apart.
 */
export function rankingFeatures(setting: Setting, signals: Signals, evidence?: Evidence): Features {
  const { known, keywordScale, modelScale } = setting;
  const phrases = evidence?.phrases ?? [];
  const phraseWeight = sum(phrases, ({ inDescription, inBody }) => 1 - 1 / (1 + 2 * inDescription + inBody));
  return {
    keywords: keywordScale * signals.keywords,
    knownKeywords: keywordScale * signals.keywords * known,
    rootKeywords: keywordScale * Math.sqrt(signals.keywords),
    closeness: modelScale * signals.closeness,
    knownCloseness: modelScale * signals.closeness * known,
    sameScript: signals.sameScript,
    phrases: (keywordScale * phraseWeight) / rootLength(setting),
    named: keywordScale * namedWeight(setting, evidence),
    refused: keywordScale * refusedShare(evidence),
  };
}

/** Decides whether the best skill fits at all. `lead` is the share of the ranking's probability that it takes. */
export function confidenceFeatures(setting: Setting, signals: Signals, evidence: Evidence, lead: number): Features {
  const { keywordScale, modelScale } = setting;
  const telling = evidence.hits.filter(({ word }) => !word.everyday);
  const weight = (hits: readonly Hit[]) => sum(hits, ({ rarity, strength }) => rarity * strength);
  const {
    rootKeywords = 0,
    closeness = 0,
    phrases = 0,
    named = 0,
    refused = 0,
  } = rankingFeatures(setting, signals, evidence);
  return {
    constant: 1,
    rootKeywords,
    tellingKeywords: keywordScale * Math.sqrt(weight(telling) / rootLength(setting)),
    coverage: (keywordScale * weight(evidence.hits)) / Math.max(setting.rarity, 1),
    rootPhrases: Math.sqrt(phrases),
    named,
    refused,
    closeness,
    cosine: modelScale * signals.cosine,
    ordinary: setting.ordinary,
    sameScript: signals.sameScript,
    lead,
    known: setting.known,
    everydayShare: setting.everydayShare,
    length: Math.log(1 + setting.terms),
    skills: Math.log(setting.skills + 20),
  };
}

/** From 0 to 1: how much of what the request shares with the description lies in what the skill is not for. */
export function refusedShare(evidence: Evidence | undefined): number {
  const hits = evidence?.hits ?? [];
  const refused = sum(hits, ({ place, rarity, word }) => (place === "refusal" && !word.everyday ? rarity : 0));
  const offered = sum(hits, ({ place, rarity }) => (place === "name" || place === "description" ? rarity : 0));
  return refused > 0 ? refused / (refused + offered) : 0;
}

export function weigh(features: Features, weights: Features): number {
  let total = 0;
  for (const name in weights) total += (weights[name] ?? 0) * (features[name] ?? 0);
  return total;
}

export function sum<T>(items: readonly T[], valueFor: (item: T) => number): number {
  return items.reduce((total, item) => total + valueFor(item), 0);
}

function namedWeight(setting: Setting, evidence: Evidence | undefined): number {
  return evidence?.named && !evidence.named.common ? 1 / Math.sqrt(rootLength(setting)) : 0;
}

function rootLength({ terms }: Setting): number {
  return Math.sqrt(Math.max(terms, 1));
}
