import type { Card } from "./evidence";
import type { Explanation } from "./explain";
import { EXACT_NAME, NO_MATCH_BELOW } from "./score";

/** The user's own say in the ranking. Both go by a skill's name or its folder's. */
export interface Preferences {
  pinned: readonly string[];
  weights: Readonly<Record<string, number>>;
}

export interface Ranked<Held extends Card> extends Explanation {
  card: Held;
  score: number;
}

const PIN_BONUS = 15;
const PIN_CEILING = 89;

/** Lifts or lowers real matches, best first. Nothing is lifted past a skill that the request names. */
export function applyPreferences<Held extends Card>(
  ranked: readonly Ranked<Held>[],
  preferences: Preferences,
): Ranked<Held>[] {
  let ceiling = EXACT_NAME - 1;
  return ranked.map((row) => {
    const adjusted = adjust(row, preferences, Math.max(ceiling, row.score));
    if (row.reason === "exact_name" || row.reason === "name_in_query") ceiling = Math.min(ceiling, adjusted.score - 1);
    return adjusted;
  });
}

export function isPinned({ names }: Card, { pinned }: Preferences): boolean {
  return names.some((name) => pinned.includes(name));
}

export function isPreferred(card: Card, preferences: Preferences): boolean {
  return isPinned(card, preferences) || card.names.some((name) => Object.hasOwn(preferences.weights, name));
}

function adjust<Held extends Card>(row: Ranked<Held>, preferences: Preferences, ceiling: number): Ranked<Held> {
  const { names } = row.card;
  const { weights } = preferences;
  const isMatch = row.score >= NO_MATCH_BELOW;
  const isLifted = isMatch && row.score <= PIN_CEILING && isPinned(row.card, preferences);
  const stored = weights[names.find((name) => Object.hasOwn(weights, name)) ?? ""] ?? 0;
  const weight = isMatch ? stored : Math.min(stored, 0);
  const lifted = isLifted ? Math.min(row.score + PIN_BONUS, PIN_CEILING) : row.score;
  return {
    ...row,
    score: Math.round(Math.max(Math.min(lifted + weight, ceiling), 0)),
    reason: isLifted ? `${row.reason}+pinned` : row.reason,
    evidence: [
      ...row.evidence,
      ...(isLifted ? ["you pinned it"] : []),
      ...(weight ? [`you gave it a weight of ${weight}`] : []),
    ],
  };
}
