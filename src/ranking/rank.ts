import { findCandidates, type Library } from "./candidates";
import type { Meaning } from "./closeness";
import { onePerName, scoreCandidates } from "./confidence";
import type { Card } from "./evidence";
import { BY_MEANING, explain } from "./explain";
import { rankingFeatures, weigh } from "./features";
import { isGibberish, spelledOut } from "./glosses";
import { applyPreferences, isPinned, isPreferred, type Preferences, type Ranked } from "./preferences";
import type { Reading } from "./request";
import { EXACT_NAME, NO_MATCH_BELOW } from "./score";
import { NAME_MARK, skillOf } from "./skill-index";
import { WEIGHTS, type WeightTable } from "./weights";
import { squash } from "./words";

export interface Question extends Preferences {
  /** The request's translation, if there is one, and the request. Each skill keeps its better score. */
  readings: readonly Reading[];
  /** Of the first reading. */
  meaning?: Meaning;
  /** Shares that sum to 1. */
  fusion?: { keywordWeight: number; aiWeight: number };
  top: number;
  minScore: number;
}

/** How many skills are read closely. More costs time, and a skill further down seldom climbs to the first five. */
export const CANDIDATES = 30;
/** The merit that a model must give for its guess to be listed. */
const GUESS_FROM = 1.5;
/** The shares at which the fitted weights apply unchanged. */
const FITTED_FUSION = { keywordWeight: 0.6, aiWeight: 0.4 };

/** The skills that fit a request, best first, one for each name. */
export function rank<Held extends Card>(library: Library<Held>, question: Question, table = WEIGHTS): Ranked<Held>[] {
  const { readings, top, minScore, pinned } = question;
  const exact = readings.flatMap((reading) => [
    ...cardsNamed(library, reading.runs.join("")),
    ...cardsListedAs(library, reading.text),
  ]);
  const borrowed = question.meaning?.nearWords && readings[0] ? spelledOut(library.index, readings[0]) : [];
  const matches = bestPerName([
    ...exact.map((card) => ({ card, score: EXACT_NAME, reason: "exact_name", evidence: ["the request is its name"] })),
    ...[...readings, ...borrowed].flatMap((reading, at) =>
      matchesFor(library, reading, at === 0 ? question : { ...question, meaning: undefined }, table),
    ),
  ]);
  const kept = bestPerName(applyPreferences(matches, question))
    .filter((row) => row.score >= minScore && !(isGuess(row) && isPinned(row.card, question)))
    .slice(0, top);
  const pins = pinned
    .flatMap((pin) => cardsNamed(library, squash(pin)).filter(({ names }) => names.includes(pin)))
    .map((card) => ({
      card,
      score: Math.min(minScore, NO_MATCH_BELOW - 1),
      reason: "pinned",
      evidence: ["you pinned it"],
    }));
  // A row that only a guess fills is free for a pin.
  const rows = onlyFirstOfName([...kept.filter((row) => !isGuess(row)), ...pins, ...kept.filter(isGuess)]);
  return bestPerName(rows.slice(0, top));
}

/** Below "no match", and on the model's word alone. */
function isGuess({ score, reason }: Ranked<Card>): boolean {
  return score < NO_MATCH_BELOW && reason === BY_MEANING;
}

function matchesFor<Held extends Card>(
  library: Library<Held>,
  reading: Reading,
  question: Question,
  table: WeightTable,
): Ranked<Held>[] {
  const { keywordWeight, aiWeight } = question.fusion ?? FITTED_FUSION;
  const meaning = aiWeight > 0 ? question.meaning : undefined;
  const weights = table[meaning?.family ?? "keywords"];
  const { setting, candidates } = findCandidates(library, {
    reading,
    meaning,
    count: Math.max(CANDIDATES, question.top),
    weights: weights.ranking,
    keywordScale: meaning ? keywordWeight / FITTED_FUSION.keywordWeight : 1,
    modelScale: aiWeight / FITTED_FUSION.aiWeight,
  });
  const meaningOnly = { ...setting, keywordScale: 0 };
  // Only rows that can be listed are explained. A weight or a refusal may lower one out, and a preference lift one in.
  const room =
    question.top +
    Object.keys(question.weights).length +
    candidates.filter(({ evidence }) => evidence.refused.length > 0).length;
  const all = scoreCandidates(setting, onePerName(candidates), weights);
  const listable = all.filter(
    ({ card, evidence }, at) => at < room || evidence.named?.called || isPreferred(card, question),
  );
  // Some skill is always nearest. That is not worth saying of words that nobody knows.
  const isNoise = isGibberish(reading, meaning);
  return listable.flatMap((scored) => {
    const meaningMerit = weigh(rankingFeatures(meaningOnly, { ...scored.signals, sameLanguage: 0 }), weights.ranking);
    const row = { card: scored.card, score: scored.score, ...explain(reading, scored, meaningMerit) };
    return isGuess(row) && (isNoise || meaningMerit < GUESS_FROM) ? [] : [row];
  });
}

/** In order of precedence, but a skill with that name comes before one whose folder has it. */
function cardsNamed<Held extends Card>({ index, cardOf }: Library<Held>, squashed: string): Held[] {
  if (squashed === "") return [];
  const skills = index
    .postings(NAME_MARK + squashed)
    .map(skillOf)
    .sort();
  const isOwn = (card: Held) => Number(squash(card.names[0] ?? "") === squashed);
  return [...skills].flatMap((skill) => cardOf(skill) ?? []).sort((a, b) => isOwn(b) - isOwn(a));
}

/** Those of a plugin, for a request such as `plugin:name`. */
function cardsListedAs<Held extends Card>(library: Library<Held>, request: string): Held[] {
  const bare = /^[^\s:]+:(\S+)$/.exec(request)?.[1] ?? "";
  return cardsNamed(library, squash(bare)).filter(({ inPlugins }) =>
    inPlugins?.some((name) => squash(name) === squash(request)),
  );
}

/** Equal scores keep their order. */
function bestPerName<Held extends Card>(rows: readonly Ranked<Held>[]): Ranked<Held>[] {
  return onlyFirstOfName(rows.toSorted((a, b) => b.score - a.score));
}

function onlyFirstOfName<Held extends Card>(rows: readonly Ranked<Held>[]): Ranked<Held>[] {
  const seen = new Set<string | undefined>();
  return rows.filter(({ card }) => !seen.has(card.names[0]) && seen.add(card.names[0]));
}
