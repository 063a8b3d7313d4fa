import { findCandidates } from "../../src/ranking/candidates";
import type { Meaning } from "../../src/ranking/closeness";
import { featuresOfBest, onePerName, suitOf } from "../../src/ranking/confidence";
import { type Features, rankingFeatures, suitFeatures, weigh } from "../../src/ranking/features";
import { CANDIDATES } from "../../src/ranking/rank";
import type { Reading } from "../../src/ranking/request";
import type { Weights } from "../../src/ranking/weights";
import { SILENT_SETS } from "./measures";
import { type Choice, fitChoices } from "./regression";
import type { Trial } from "./trials";

/** A trial, as one embedder sees it. */
export interface Seen extends Trial {
  reading: Reading;
  meaning?: Meaning;
}

/** A trial's best candidate, and the place of the right one. */
interface Judged {
  trial: Trial;
  suit: Features;
  need: Features;
  place: number;
}

type Studied = ReturnType<typeof study>[number];

/** The share of prompts that need no skill which may reach 60 on the library. */
const FALSE_ALARMS = 0.034;
/** The share of requests for which one of five unrelated skills may reach 60. */
const WRONG_OFFERS = 0.04;

/** Finds each trial's candidates once. The weights only put them in order. */
export function study(trials: readonly Seen[], weights: Features) {
  return trials.map((trial) => {
    const search = { ...trial, count: CANDIDATES, weights, keywordScale: 1, modelScale: 1 };
    const { setting, candidates } = findCandidates(trial.installation, search);
    const options = candidates.map(({ signals, evidence }) => rankingFeatures(setting, signals, evidence));
    return { trial, setting, candidates, options };
  });
}

export function fitWeights(studied: readonly Studied[]): Weights {
  const ranking = fitChoices(studied.flatMap(rankingChoice));
  const judged = studied.flatMap(({ trial, setting, candidates, options }): Judged[] => {
    const weighed = candidates.map((candidate, at) => ({ ...candidate, merit: weigh(options[at] ?? {}, ranking) }));
    const ranked = onePerName(weighed.sort((a, b) => b.merit - a.merit));
    const [best] = ranked;
    const need = featuresOfBest(setting, ranked);
    const place = ranked.findIndex(({ card }) => trial.query.right.includes(card.names[0] ?? ""));
    return best && need ? [{ trial, need, suit: suitFeatures(setting, best.signals, best.evidence), place }] : [];
  });
  const trials = studied.map(({ trial }) => trial);
  /** Moves the constant until this share of those trials reach a logit of 0. */
  const calibrated = (
    weights: Features,
    share: number,
    counts: (trial: Trial) => boolean,
    featuresOf: (one: Judged) => Features | undefined,
  ) => {
    const logits = judged.flatMap((one) => {
      const features = counts(one.trial) && featuresOf(one);
      return features ? [weigh(features, weights)] : [];
    });
    const line = logits.sort((a, b) => b - a)[Math.round(share * trials.filter(counts).length)] ?? 0;
    return { ...weights, constant: (weights.constant ?? 0) - line };
  };
  const suit = calibrated(
    fitChoices(judged.flatMap(suitChoice)),
    WRONG_OFFERS,
    ({ kind, size, query }) => kind === "absent" && size === 5 && query.lang === "en",
    (one) => one.suit,
  );
  const need = calibrated(
    fitChoices(judged.flatMap(needChoice)),
    FALSE_ALARMS,
    ({ kind, size, query }) => kind === "plain" && size === "library" && SILENT_SETS.includes(query.set),
    (one) => (suitOf({ skills: one.trial.installation.index.size }, one.suit, suit) >= 0 ? one.need : undefined),
  );
  return { ranking, suit, need };
}

function rankingChoice({ trial, candidates, options }: Studied): Choice[] {
  const { query, size, kind } = trial;
  const right = candidates.map(({ card }) => query.right.includes(card.names[0] ?? ""));
  if (!right.includes(true)) return [];
  // In the pool another author's skill often does the same job, and the subsets repeat the library's requests.
  const bySize = size === "library" ? 1 : 0.15;
  return [
    {
      options,
      right,
      weight: bySize * (kind === "plain" && query.set.startsWith("typed") ? 1 : kind === "plain" ? 0.5 : 0.15),
    },
  ];
}

function suitChoice({ trial: { kind, size, query }, suit, place }: Judged): Choice[] {
  // With the right skill gone, a large library often holds another that will do, so only small ones say no.
  if (kind === "absent") return typeof size === "number" && size < 50 ? [yesOrNo(suit, false, 1)] : [];
  if (kind === "gibberish") return [yesOrNo(suit, false, 1)];
  if (SILENT_SETS.includes(query.set)) return typeof size === "number" && size < 50 ? [yesOrNo(suit, false, 0.3)] : [];
  return place === 0 && size !== "pool" ? [yesOrNo(suit, true, kind === "search" ? 0.1 : 0.3)] : [];
}

function needChoice({ trial: { kind, size, query }, need, place }: Judged): Choice[] {
  const weight = kind === "pasted" ? 0.4 : size === "library" ? 1 : size === "pool" ? 0.5 : 0.1;
  if (SILENT_SETS.includes(query.set) || kind === "gibberish") return [yesOrNo(need, false, weight)];
  // In other languages the benchmark has many more requests for each idle prompt than it has in English.
  const share = kind === "search" ? 0.2 : query.lang === "en" ? 1 : 0.15;
  return place >= 0 && place < 3 ? [yesOrNo(need, true, weight * share)] : [];
}

function yesOrNo(features: Features, yes: boolean, weight: number): Choice {
  return { options: [features, {}], right: [yes, !yes], weight };
}
