import type { Candidate } from "./candidates";
import { type Card, type Hit, isDescribing } from "./evidence";
import type { Reading } from "./request";
import { isUnspaced, squash } from "./words";

export interface Explanation {
  /** One word for programs. */
  reason: string;
  /** Plain words for people, the most telling first. */
  evidence: string[];
}

/** The reason for a match that shares no word with the request. */
export const BY_MEANING = "semantic_match";
/** The merit that a model must give for us to speak of it. */
const CLOSE_FROM = 4;
const VERY_CLOSE_FROM = 8;
const WORDS_SHOWN = 5;
/** Later glosses still count a little, but read as nonsense. */
const LIKELY_GLOSSES = 8;
const PLACES: [Hit["place"], string][] = [
  ["name", "its name has"],
  ["description", "its description has"],
  ["body", "its text mentions"],
];

/** `meaningMerit` is the part of the candidate's merit that the model gave. */
export function explain(reading: Reading, { card, evidence }: Candidate<Card>, meaningMerit: number): Explanation {
  const { hits, named, refused } = evidence;
  const phrases = evidence.phrases.filter(
    ({ inDescription, words }) => inDescription > 0 && !isUnspaced(words[0].word),
  );
  const glosses = evidence.glosses.filter(({ place, position }) => isDescribing(place) && position < LIKELY_GLOSSES);
  const meant = glosses.filter(({ word }) => word.word === word.typed && !word.everyday).map(({ word }) => word.word);
  const guesses = [...hits, ...glosses]
    .filter(({ word }) => word.word !== word.typed)
    .map(({ word }) => `took “${word.typed}” for “${word.word}”`);
  const places = PLACES.flatMap(([place, lead]) => {
    const words = hits
      .filter((hit) => hit.place === place && !(named && place === "name"))
      .map(({ word }) => word.word);
    return words.length > 0 ? [`${lead} ${quoted(words)}`] : [];
  });
  const meaning =
    meaningMerit > CLOSE_FROM ? [`${meaningMerit > VERY_CLOSE_FROM ? "very close" : "close"} in meaning`] : [];
  const isDescribed = hits.some(({ place, word }) => isDescribing(place) && !word.everyday);
  const lines = [
    ...(refused.length > 0 ? [`it says that it is not for ${quoted(refused)}`] : []),
    ...(named ? [`the request names it${named.common ? ", though that is a common word" : ""}`] : []),
    ...(isDescribed ? [] : meaning),
    ...phrases.slice(0, 1).map(({ words }) => `its description has “${words[0].word}” beside “${words[1].word}”`),
    ...places,
    ...guesses,
    ...(meant.length > 0 ? [`it speaks of ${quoted(meant)}, which the request may mean`] : []),
    ...(isDescribed ? meaning : []),
  ];
  return {
    reason: reasonFor(reading, card, evidence),
    evidence: lines.length > 0 ? lines : ["a little close in meaning"],
  };
}

function reasonFor({ runs, words }: Reading, card: Card, { hits, named }: Candidate<Card>["evidence"]): string {
  const request = runs.join("");
  const found = hits.filter(({ place }) => place !== "refusal");
  const [best] = found;
  if (named) return "name_in_query";
  if (!best) return BY_MEANING;
  if (best.place === "name" && card.names.some((name) => squash(name).includes(request))) return "query_in_name";
  if (found.some(({ place, word }) => place === "name" && word.word !== word.typed)) return "fuzzy_name";
  if (words.length > 1 && squash(card.description).includes(request)) return "direct_desc_match";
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
