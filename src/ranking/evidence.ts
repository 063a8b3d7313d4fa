import { sum } from "../base/collections";
import { type KeywordScores, strengthOf } from "./bm25";
import { functionWords, isEveryday } from "./common-words";
import { refusedThings } from "./refusal";
import type { Reading, RequestWord } from "./request";
import { inDescription, inName, inRefusal, type SkillIndex, skillOf, termCode } from "./skill-index";
import { isUnspaced, runsOf, termOf } from "./words";

/** What ranking reads of a skill once it is among the best. */
export interface Card {
  /** Its own name first, then those of its folders. */
  names: readonly string[];
  /** The same, as `plugin:name`. */
  inPlugins?: readonly string[];
  /** With `when_to_use`. */
  description: string;
}

/** What the words of one request say about one skill. */
export interface Evidence {
  /** The request's terms that the skill holds, the most telling first. */
  hits: Hit[];
  /** The same for its glosses, the likeliest first. */
  glosses: Hit[];
  /** Set where the request holds its name as whole words. `common` if those are everyday words; `called` if it asks for "the X skill". */
  named?: { common: boolean; called: boolean };
  nameWords: number;
  /** Neighbouring words of the request that are neighbours in the skill too. */
  phrases: Phrase[];
  /** The request's words for a thing that the skill says it is not for. */
  refused: string[];
}

export interface Hit {
  word: RequestWord;
  place: "name" | "description" | "body" | "refusal";
  /** Among the request's terms. */
  position: number;
  rarity: number;
  strength: number;
}

export interface Phrase {
  words: [RequestWord, RequestWord];
  inDescription: number;
  inBody: number;
}

/** The share of a refused thing's words that a request must have. */
const NEARLY_ALL = 0.66;
/** Below this share of what a request and a description have in common, a refused thing is only mentioned in passing. */
const CENTRAL = 0.22;

/** The evidence for each of these skills. */
export function gatherEvidence(
  index: SkillIndex,
  reading: Reading,
  skills: readonly { skill: number; card: Card }[],
  { typed, glossed }: Record<"typed" | "glossed", KeywordScores>,
): Evidence[] {
  const hits = hitsOf(index, skills, typed);
  const glossHits = hitsOf(index, skills, glossed);
  const pairs = pairsOf(reading.words);
  return skills.map(({ skill, card }) => {
    const found = (hits[skill] ?? []).sort((a, b) => b.rarity * b.strength - a.rarity * a.strength);
    const names = card.names.map((name) => runsOf(name));
    return {
      hits: found,
      glosses: glossHits[skill] ?? [],
      named: nameIn(reading.runs, names),
      nameWords: names[0]?.length ?? 0,
      refused: refusedIn(found, card),
      phrases: phrasesIn(index, skill, pairs, found),
    };
  });
}

/** By skill, in the order of the words. */
function hitsOf(index: SkillIndex, skills: readonly { skill: number }[], { words, rarities }: KeywordScores) {
  const hits = new Array<Hit[] | undefined>(index.size);
  for (const { skill } of skills) hits[skill] = [];
  for (const [position, word] of words.entries())
    addHits(index, { word, position, rarity: rarities[position] ?? 0 }, hits);
  return hits;
}

function addHits(
  index: SkillIndex,
  term: Pick<Hit, "word" | "position" | "rarity">,
  hits: readonly (Hit[] | undefined)[],
): void {
  const { word, position, rarity } = term;
  const { postings } = word;
  for (let at = 0; at < postings.length; at++) {
    const held = postings[at] as number;
    hits[skillOf(held)]?.push({ word, position, rarity, place: placeOf(held), strength: strengthOf(index, held) });
  }
}

function placeOf(held: number): Hit["place"] {
  if (inName(held)) return "name";
  if (inDescription(held)) return "description";
  return inRefusal(held) ? "refusal" : "body";
}

/** A request takes up a refused thing when it has nearly all of its words, one of which the skill has nowhere else. */
function refusedIn(hits: readonly Hit[], { description }: Card): string[] {
  if (!hits.some(isRefusal)) return [];
  const rarityOf = (some: readonly Hit[]) => sum(some, ({ rarity }) => rarity);
  const common = rarityOf(hits.filter(({ place }) => place !== "body"));
  for (const thing of refusedThings(description)) {
    const terms = new Set(thing.filter((word) => !functionWords.has(word) && !isEveryday(word)).map(termOf));
    const shared = hits.filter(({ word }) => terms.has(word.term));
    const isTakenUp = shared.some(isRefusal) && shared.length >= NEARLY_ALL * terms.size;
    if (isTakenUp && rarityOf(shared) >= CENTRAL * common) return shared.map(({ word }) => word.word);
  }
  return [];
}

export function isDescribing(place: Hit["place"]): boolean {
  return place === "name" || place === "description";
}

function isRefusal({ place }: Hit): boolean {
  return place === "refusal";
}

function nameIn(runs: readonly string[], names: readonly string[][]): Evidence["named"] {
  for (const parts of names) {
    const whole = parts.join("");
    if (!spells(runs, whole)) continue;
    const called = spells(runs, `${whole}skill`) || spells(runs, `skill${whole}`);
    return { called, common: !called && parts.every((part) => isEveryday(part) || functionWords.has(part)) };
  }
  return undefined;
}

/** Whether some neighbouring words, joined, are `name`. A script without spaces has no word boundaries to respect. */
function spells(runs: readonly string[], name: string): boolean {
  if (name.length < 2) return false;
  if (isUnspaced(name)) return runs.join("").includes(name);
  for (let first = 0; first < runs.length; first++) {
    let length = 0;
    for (let at = first; at < runs.length && name.startsWith(runs[at] as string, length); at++) {
      length += (runs[at] as string).length;
      if (length === name.length) return true;
    }
  }
  return false;
}

/** Neighbouring words of the request, each pair once. "Merge PDFs" and "PDF merge" are one pair. */
function pairsOf(words: readonly RequestWord[]): Phrase["words"][] {
  const pairs = new Map<string, Phrase["words"]>();
  for (const [at, word] of words.entries()) {
    const before = words[at - 1];
    if (before && before.term !== word.term) pairs.set(String([before.term, word.term].sort()), [before, word]);
  }
  return [...pairs.values()];
}

function phrasesIn(
  index: SkillIndex,
  skill: number,
  pairs: readonly Phrase["words"][],
  hits: readonly Hit[],
): Phrase[] {
  const held = new Set(hits.map(({ word }) => word.term));
  const possible = pairs.filter((words) => held.has(words[0].term) && held.has(words[1].term));
  if (possible.length === 0) return [];
  const sequence = index.sequence(skill);
  const described = index.descriptionLengths[skill] ?? 0;
  return possible.flatMap((words) => {
    const [first, second] = [termCode(words[0].term), termCode(words[1].term)];
    const phrase = { words, inDescription: 0, inBody: 0 };
    for (let at = sequence.indexOf(first); at >= 0; at = sequence.indexOf(first, at + 1)) {
      if (sequence[at - 1] === second || sequence[at + 1] === second)
        phrase[at < described ? "inDescription" : "inBody"]++;
    }
    return phrase.inDescription + phrase.inBody > 0 ? [phrase] : [];
  });
}
