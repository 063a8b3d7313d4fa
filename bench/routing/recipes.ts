// What each linear model of the judge is fitted on, and how often it may be wrong.

import type { Purpose } from "../../src/ranking/parse";
import type { ModelFamily } from "../../src/ranking/similarity";

/** How much the cases of each set count. A set that is not named is left out. */
type SetWeights = Record<string, number>;

export interface Recipe {
  sets: SetWeights;
  /** Whether it weighs the feature of this name. */
  reads(feature: string): boolean;
  /** What an offer that is fine counts for, beside 1 for one that is needed. */
  fine: number;
  /** What a right runner-up counts for when it adds nothing to the skills above it. */
  spare: number;
  /** What a skill counts for, as a wrong one, that is not a request's own but may do as well. */
  unlabelled: number;
  /** Whether real prompts only show it what not to offer. */
  onlyWrongTurns?: boolean;
  /** The share of real prompts with a wrong offer, or of prompts that need no skill with any, that it may reach. */
  limit: { of: "wrong" | "false alarms"; share: number };
}

export interface Recipes {
  order: SetWeights;
  request: Recipe;
  turn?: Recipe;
}

const SEARCH_SETS: SetWeights = {
  sessions: 0.15,
  requests: 0.5,
  typed: 1.5,
  "requests-intl": 0.4,
  "typed-intl": 1,
  "near-miss": 0.3,
  "no-skill": 1,
  "typed-none": 1,
  search: 0.15,
  gibberish: 1,
};
const NOTHING_TO_OFFER: SetWeights = { "no-skill": 0.4, "typed-none": 0.4, gibberish: 0.3 };
const FULL_REQUESTS: SetWeights = { requests: 3, typed: 4, "requests-intl": 0.05, "typed-intl": 0.2, "near-miss": 0.2 };

/** Few real prompts in the data are in other languages, so with these the hook would speak more freely in those. */
const LANGUAGE_FEATURES = ["foreign", "foreignSimilarity", "sameLanguage"];
/** A few hundred real prompts need a skill, which is too few to fit more weights than these. */
const TURN_FEATURES = [
  ...["constant", "behind", "logShare", "cosine", "noSkillCosine", "needsSkill"],
  ...["generality", "everydayNameMention", "keywordShare"],
];

const SEARCH: Recipe = {
  sets: SEARCH_SETS,
  reads: () => true,
  fine: 0.3,
  spare: 1,
  unlabelled: 0.05,
  limit: { of: "false alarms", share: 0.04 },
};
const HOOK: Recipe = {
  ...SEARCH,
  sets: { ...NOTHING_TO_OFFER, ...FULL_REQUESTS, sessions: 1 },
  reads: (feature) => !LANGUAGE_FEATURES.includes(feature),
  // This leaves room under 4% for other people's prompts.
  limit: { of: "wrong", share: 0.03 },
};

export function recipesFor(family: ModelFamily | "keywords", purpose: Purpose): Recipes {
  if (purpose === "search") return { order: SEARCH_SETS, request: SEARCH };
  // Only the tuned model understands a turn. For the others, a confidence of its own for turns made the hook worse.
  if (family !== "multilingual") return { order: { ...SEARCH_SETS, sessions: 1.2, search: 0 }, request: HOOK };
  return {
    order: { ...SEARCH_SETS, sessions: 2, search: 0 },
    request: {
      ...HOOK,
      sets: { ...HOOK.sets, requests: 6, typed: 8 },
      spare: 0,
      unlabelled: 0.01,
      onlyWrongTurns: true,
      limit: { of: "wrong", share: 0.008 },
    },
    turn: {
      ...HOOK,
      sets: { ...NOTHING_TO_OFFER, sessions: 1 },
      reads: (feature) => TURN_FEATURES.includes(feature),
      fine: 0.1,
      spare: 0,
    },
  };
}
