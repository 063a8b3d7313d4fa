import { findCandidates } from "../../src/routing/candidates";
import { type Meaning, trustIn } from "../../src/routing/closeness";
import { featuresOfBest, onePerName } from "../../src/routing/confidence";
import { type Features, rankingFeatures, weigh } from "../../src/routing/features";
import { CANDIDATES } from "../../src/routing/rank";
import type { Reading } from "../../src/routing/request";
import { CONFIDENT_FROM } from "../../src/routing/score";
import type { Weights } from "../../src/routing/weights";
import { SILENT_SETS } from "./measures";
import { type Choice, fitChoices } from "./regression";
import type { Trial } from "./trials";

/** A trial, as one embedder sees it. */
export interface Seen extends Trial {
  reading: Reading;
  meaning?: Meaning;
}

export type Studied = ReturnType<typeof study>[number];

/** The share of prompts that need no skill which may reach 60 on the library. */
const FALSE_ALARMS = 0.034;

/** Finds each trial's candidates once, under earlier weights. They hardly change with the weights. */
export function study(trials: readonly Seen[], weights: Features) {
  return trials
    .filter(({ meaning, reading }) => !meaning || trustIn(meaning.family, reading) > 0)
    .map((trial) => {
      const search = { ...trial, count: CANDIDATES, weights, keywordScale: 1, modelScale: 1 };
      const { setting, candidates } = findCandidates(trial.installation, search);
      const options = candidates.map(({ signals, evidence }) => rankingFeatures(setting, signals, evidence));
      return { trial, setting, candidates, options };
    });
}

export function fitWeights(studied: readonly Studied[]): Weights {
  const ranking = fitChoices(studied.flatMap(rankingChoice));
  const judged = studied.flatMap(({ trial, setting, candidates, options }) => {
    const weighed = candidates.map((candidate, at) => ({ ...candidate, merit: weigh(options[at] ?? {}, ranking) }));
    const ranked = onePerName(weighed.sort((a, b) => b.merit - a.merit));
    const features = featuresOfBest(setting, ranked);
    return features ? [{ trial, features, names: ranked.map(({ card }) => card.names[0] ?? "") }] : [];
  });
  const confidence = fitChoices(
    judged.flatMap(({ trial, features, names }) => confidenceChoice(trial, features, names)),
  );

  const isSilent = ({ trial }: { trial: Trial }) =>
    trial.size === "library" && trial.kind === "plain" && SILENT_SETS.includes(trial.query.set);
  const logits = judged
    .filter(isSilent)
    .map(({ features }) => weigh(features, confidence))
    .sort((a, b) => b - a);
  const line = logits[Math.round(FALSE_ALARMS * studied.filter(isSilent).length)] ?? 0;
  const constant = (confidence.constant ?? 0) + Math.log((CONFIDENT_FROM - 0.5) / (100.5 - CONFIDENT_FROM)) - line;
  return { ranking, confidence: { ...confidence, constant } };
}

function rankingChoice({ trial, candidates, options }: Studied): Choice[] {
  const { query, size, kind } = trial;
  const right = candidates.map(({ card }) => query.right.includes(card.names[0] ?? ""));
  if (!right.includes(true)) return [];
  // In the pool another author's skill often does the same job, so its labels say less.
  const bySize = size === "library" ? 1 : size === "pool" ? 0.15 : 0.4;
  return [
    {
      options,
      right,
      weight: bySize * (kind === "plain" && query.set.startsWith("typed") ? 1 : kind === "plain" ? 0.5 : 0.15),
    },
  ];
}

function confidenceChoice({ query, size, kind }: Trial, features: Features, names: readonly string[]): Choice[] {
  const choice = (fits: boolean, weight: number) => [{ options: [features, {}], right: [fits, !fits], weight }];
  const isLarge = typeof size !== "number";
  if (SILENT_SETS.includes(query.set)) return choice(false, isLarge ? 1.5 : 0.5);
  if (query.wrong.includes(names[0] ?? "")) return choice(false, 0.1);
  // With the right skill gone, a large library often holds another that will do.
  if (kind === "absent") return isLarge ? [] : choice(false, size === 50 ? 0.05 : 0.15);
  const isRight = names.slice(0, isLarge ? 3 : 1).some((name) => query.right.includes(name));
  return isRight ? choice(true, size === "library" ? 1 : 0.35) : [];
}
