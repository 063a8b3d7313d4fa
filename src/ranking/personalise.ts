// Stage 4: moves the scores by what is known of this user.

import { applyHistory, type History, type HistoryEffect, type WithHistory } from "./history";
import type { ScoredCandidate } from "./judge";
import type { QueryContext } from "./retrieve";
import { EXACT_NAME, NO_MATCH_BELOW } from "./score";
import type { SkillMetadata } from "./skill-index";

/** The user's own preferences for the ranking. All of them go by a skill's name or its folder's. */
export interface Preferences {
  pinned: readonly string[];
  weights: Readonly<Record<string, number>>;
  /** This is absent when learning is off. */
  history?: History;
}

/** Why a score was moved. */
export type Adjustment = { kind: "pin" } | { kind: "weight"; points: number } | ({ kind: "history" } & HistoryEffect);

export interface Personalised<Skill extends SkillMetadata = SkillMetadata> extends ScoredCandidate<Skill> {
  adjustments: Adjustment[];
}

const PIN_BONUS = 15;
const PIN_CEILING = 89;

/** Lifts or lowers real matches, and returns them best first. Nothing is lifted past a skill that the request names. */
export function personalise<Skill extends SkillMetadata>(
  scored: readonly ScoredCandidate<Skill>[],
  context: QueryContext,
  preferences: Preferences,
): Personalised<Skill>[] {
  let ceiling = EXACT_NAME - 1;
  return (preferences.history?.size ? applyHistory(scored, context, preferences.history) : scored)
    .map((match) => {
      const adjusted = adjust(match, preferences, Math.max(ceiling, match.score));
      if (match.named || match.nameMention) ceiling = Math.min(ceiling, adjusted.score - 1);
      return adjusted;
    })
    .sort((a, b) => b.score - a.score);
}

function adjust<Skill extends SkillMetadata>(
  { effect, ...match }: WithHistory<Skill>,
  { pinned, weights }: Preferences,
  ceiling: number,
): Personalised<Skill> {
  const { names } = match.skill;
  const isMatch = match.score >= NO_MATCH_BELOW;
  const adjustments: Adjustment[] = effect ? [{ kind: "history", ...effect }] : [];
  let { score } = match;
  if (isMatch && score <= PIN_CEILING && names.some((name) => pinned.includes(name))) {
    score = Math.min(score + PIN_BONUS, PIN_CEILING);
    adjustments.push({ kind: "pin" });
  }
  const points = weights[names.find((name) => Object.hasOwn(weights, name)) ?? ""] ?? 0;
  if (points < 0 || (points > 0 && isMatch)) {
    score += points;
    adjustments.push({ kind: "weight", points });
  }
  return { ...match, score: Math.round(Math.max(Math.min(score, ceiling), 0)), adjustments };
}
