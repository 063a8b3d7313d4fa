import { sum } from "../base/collections";
import { type KeywordScores, termWeightOf } from "./bm25";
import { functionWords, isEveryday } from "./common-words";
import type { ParsedRequest, RequestWord } from "./parse";
import { refusedThings } from "./refusal";
import {
  inDescription,
  inName,
  inRefusal,
  type SkillIndex,
  type SkillMetadata,
  skillOf,
  termCode,
} from "./skill-index";
import { isUnspaced, runsOf, termOf, wordsOf } from "./words";

/** What the words of one request say about one skill. */
export interface WordEvidence {
  /** The request's terms that the skill has, the most distinctive first. */
  hits: Hit[];
  /** The same for the request's glosses, the likeliest first. */
  glossHits: Hit[];
  /** Set where the request has the skill's name as whole words. It is `everyday` if any session is full of those words. */
  nameMention?: "everyday" | "distinctive";
  /** The words of its name, and whether the request or a gloss has each. */
  nameWords: { word: string; everyday: boolean; matched: boolean }[];
  /** Neighbouring words of the request that are neighbours in the skill too. */
  phrases: Phrase[];
  /** The request's words for a thing that the skill says it is not for. */
  refused: string[];
}

export interface Hit {
  word: RequestWord;
  place: "name" | "description" | "body" | "refusal";
  /** The word's position among the request's terms. */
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
/** In a request of up to this many terms, a second shared word is no chance. A longer one needs a third. */
const FEW_TERMS = 3;
const NOT_BEFORE_AN_ORDER = /^(i|an?|the|some|no|more|is)$/;

export function gatherEvidence(
  index: SkillIndex,
  request: ParsedRequest,
  skills: readonly { id: number; skill: SkillMetadata }[],
  { typed, glossed }: Record<"typed" | "glossed", KeywordScores>,
): WordEvidence[] {
  const ids = skills.map(({ id }) => id);
  const typedHits = hitsBySkill(index, ids, typed);
  const glossedHits = hitsBySkill(index, ids, glossed);
  const pairs = pairsOf(request.words);
  return skills.map(({ id, skill }) => {
    const hits = (typedHits[id] ?? []).sort((a, b) => b.rarity * b.strength - a.rarity * a.strength);
    const glossHits = glossedHits[id] ?? [];
    const nameTerms = [...hits, ...glossHits].filter(({ place }) => place === "name").map(({ word }) => word.term);
    return {
      hits,
      glossHits,
      nameMention: nameMentionIn(request.runs, skill.names.map(runsOf)),
      nameWords: wordsOf(skill.names[0] ?? "")
        .filter((word) => !functionWords.has(word))
        .map((word) => ({ word, everyday: isEveryday(word), matched: nameTerms.includes(termOf(word)) })),
      refused: refusedIn(hits, skill),
      phrases: phrasesIn(index, id, pairs, hits),
    };
  });
}

/** Each skill's hits are at its position in the index, in the order of the words. */
function hitsBySkill(index: SkillIndex, ids: readonly number[], { words, rarities }: KeywordScores) {
  const hits = new Array<Hit[] | undefined>(index.size);
  for (const id of ids) hits[id] = [];
  for (const [position, word] of words.entries()) {
    const rarity = rarities[position] ?? 0;
    for (let at = 0; at < word.postings.length; at++) {
      const entry = word.postings[at] as number;
      hits[skillOf(entry)]?.push({
        word,
        position,
        rarity,
        place: placeOf(entry),
        strength: termWeightOf(index, entry),
      });
    }
  }
  return hits;
}

function placeOf(entry: number): Hit["place"] {
  if (inName(entry)) return "name";
  if (inDescription(entry)) return "description";
  return inRefusal(entry) ? "refusal" : "body";
}

/** A request asks for a refused thing when it has nearly all of its words, one of which the skill has nowhere else. */
function refusedIn(hits: readonly Hit[], { description }: SkillMetadata): string[] {
  if (!hits.some(isRefusal)) return [];
  const rarityOf = (some: readonly Hit[]) => sum(some, ({ rarity }) => rarity);
  const common = rarityOf(hits.filter(({ place }) => place !== "body"));
  for (const thing of refusedThings(description)) {
    const terms = new Set(thing.filter((word) => !functionWords.has(word) && !isEveryday(word)).map(termOf));
    const shared = hits.filter(({ word }) => terms.has(word.term));
    const isAskedFor = shared.some(isRefusal) && shared.length >= NEARLY_ALL * terms.size;
    if (isAskedFor && rarityOf(shared) >= CENTRAL * common) return shared.map(({ word }) => word.word);
  }
  return [];
}

/**
 * Whether one word of the skill's name is about all that the request shares with its name and description. The word does not
 * count as alone where it opens an order, as a verb does, or is written as a product or a file's extension.
 */
export function restsOnOneWord({ text, runs, terms }: ParsedRequest, { hits, phrases }: WordEvidence): boolean {
  const [word, ...moreOfName] = hits.filter(({ place }) => place === "name");
  const others = hits.filter(({ place }) => place === "description").length;
  const isSupported =
    others > 1 || (others === 1 && terms.length <= FEW_TERMS) || phrases.some(({ inDescription }) => inDescription > 0);
  if (!word || moreOfName.length > 0 || isSupported) return false;
  const isOrder = word.position === 0 && !NOT_BEFORE_AN_ORDER.test(runs[runs.indexOf(word.word.typed) - 1] ?? "");
  if (isOrder) return false;
  return text.split(/[^\w.]|\.(?!\w)/).includes(word.word.typed);
}

export function isDescribing(place: Hit["place"]): boolean {
  return place === "name" || place === "description";
}

function isRefusal({ place }: Hit): boolean {
  return place === "refusal";
}

function nameMentionIn(runs: readonly string[], names: readonly string[][]): WordEvidence["nameMention"] {
  const name = names.find((words) => spells(runs, words.join("")));
  if (!name) return undefined;
  return name.every((word) => isEveryday(word) || functionWords.has(word)) ? "everyday" : "distinctive";
}

/**
 * Tells whether some neighbouring words, joined, are `name`. A script without spaces has no word boundaries to respect.
 */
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
  const terms = new Set(hits.map(({ word }) => word.term));
  const possible = pairs.filter((words) => terms.has(words[0].term) && terms.has(words[1].term));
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
