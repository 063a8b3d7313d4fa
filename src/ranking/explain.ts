// Stage 5: says why a skill matched. Nothing reads these words but people, and programs outside ours.

import { count } from "../base/text";
import { type Hit, isDescribing } from "./evidence";
import type { HistoryEffect } from "./history";
import type { ParsedRequest } from "./parse";
import type { Adjustment, Personalised } from "./personalise";
import { CONFIDENT_FROM, NO_MATCH_BELOW } from "./score";
import { isUnspaced, termOf, withoutSeparators, wordsOf } from "./words";

export interface Explanation {
  /** One word for programs, such as `exact_name`. */
  reason: string;
  /** Plain words for people, the strongest evidence first. */
  evidence: string[];
}

/** This explains a pinned skill that does not match, and only fills a free row. */
export const ONLY_PINNED: Explanation = { reason: "pinned", evidence: ["you pinned it"] };

/** Below this similarity, the model's part is not worth a line. */
const CLOSE_FROM = 0.2;
const WORDS_SHOWN = 5;
/** Later glosses still count a little, but read as nonsense. */
const LIKELY_GLOSSES = 8;
const PLACES: [Hit["place"], string][] = [
  ["name", "its name has"],
  ["description", "its description has"],
  ["body", "its text mentions"],
];

export function explain(request: ParsedRequest, match: Personalised): Explanation {
  const { adjustments } = match;
  const lines = match.named === "exact" ? ["the request is its name"] : evidenceOf(match);
  return {
    reason: reasonFor(request, match) + (adjustments.some(({ kind }) => kind === "pin") ? "+pinned" : ""),
    evidence: [...lines, ...adjustments.map(describeAdjustment)],
  };
}

function evidenceOf(match: Personalised): string[] {
  const { hits, named, nameMention, refused, similarity, score } = match;
  const inSkill = skillsOwnWord(match);
  const phrase = match.phrases.find(({ inDescription, words }) => inDescription > 0 && !isUnspaced(words[0].word));
  const glosses = match.glossHits.filter(
    ({ place, position, word }) => isDescribing(place) && position < LIKELY_GLOSSES && !word.everyday,
  );
  const places = PLACES.flatMap(([place, lead]) => {
    const found = hits.filter((hit) => hit.place === place && !(nameMention && place === "name"));
    return found.length > 0 ? [`${lead} ${quoted(found.map(({ word }) => inSkill(word)))}`] : [];
  });
  const closeness = score >= CONFIDENT_FROM ? "close" : score >= NO_MATCH_BELOW ? "fairly close" : "a little close";
  const semanticLine = similarity >= CLOSE_FROM || hits.length === 0 ? [`${closeness} in meaning`] : [];
  const isDescribed = hits.some(({ place, word }) => isDescribing(place) && !word.everyday);
  const mention = `the request names it${nameMention === "everyday" ? ", though that is a common word" : ""}`;
  return [
    ...(refused.length > 0 ? [`it says that it is not for ${quoted(refused)}`] : []),
    ...(named ? ["the request asks for it by name"] : nameMention ? [mention] : []),
    ...(isDescribed || named ? [] : semanticLine),
    ...(phrase ? [`its description has ${phrase.words.map((word) => quoted([inSkill(word)])).join(" beside ")}`] : []),
    ...places,
    ...hits.filter(({ word }) => word.word !== word.typed).map(({ word }) => `took “${word.typed}” for “${word.word}”`),
    ...(glosses.length > 0
      ? [`it speaks of ${quoted(glosses.map(({ word }) => inSkill(word)))}, which the request may mean`]
      : []),
    ...(isDescribed && !named ? semanticLine : []),
  ];
}

/**
 * Returns a word of the request in the form that the skill's name or description has, such as "merges" for "merging".
 */
function skillsOwnWord({ skill }: Personalised): (word: Hit["word"]) => string {
  const own = wordsOf(`${skill.names.join(" ")} ${skill.description}`);
  return ({ word, term }) => own.find((other) => other[0] === word[0] && termOf(other) === term) ?? word;
}

function describeAdjustment(adjustment: Adjustment): string {
  if (adjustment.kind === "history") return describeHistory(adjustment);
  return adjustment.kind === "pin" ? "you pinned it" : `you gave it a weight of ${adjustment.points}`;
}

function describeHistory({ points, usesHere, usesElsewhere, ignored }: HistoryEffect): string {
  const facts = [
    usesHere > 0 && `used in ${count(usesHere, "session")} here`,
    usesElsewhere > 0 && `used in ${count(usesElsewhere, "session")} elsewhere`,
    ignored > 0 && `${count(ignored, "offer")} ignored`,
  ];
  const change = `${points > 0 ? "adds" : "takes off"} ${count(Math.abs(points), "point")}`;
  return `your history ${change} (${facts.filter(Boolean).join(", ")})`;
}

function reasonFor({ runs, words }: ParsedRequest, { skill, hits, named, nameMention }: Personalised): string {
  const request = runs.join("");
  const found = hits.filter(({ place }) => place !== "refusal");
  const [best] = found;
  if (named === "exact") return "exact_name";
  if (named || nameMention) return "name_in_query";
  if (!best) return "semantic_match";
  if (best.place === "name" && skill.names.some((name) => withoutSeparators(name).includes(request)))
    return "query_in_name";
  if (found.some(({ place, word }) => place === "name" && word.word !== word.typed)) return "fuzzy_name";
  if (words.length > 1 && withoutSeparators(skill.description).includes(request)) return "direct_desc_match";
  if (isUnspaced(best.word.word)) return "cjk_match";
  if (found.length > 1 || best.place === "body") return "keyword_match";
  return best.place === "name" ? "name_substring" : "desc_substring";
}

function quoted(texts: readonly string[]): string {
  return texts
    .slice(0, WORDS_SHOWN)
    .map((text) => `“${text}”`)
    .join(", ");
}
