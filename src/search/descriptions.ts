// Judges descriptions by their words alone, so that the verdict is quick and the same with any model.
import { sum } from "../base/collections";
import { ENGLISH, languageOf } from "../base/language";
import { functionWords } from "../ranking/common-words";
import { splitRefusals } from "../ranking/refusal";
import { termOf, wordsOf } from "../ranking/words";

export interface DescribedSkill {
  name: string;
  description: string;
}

/** Two skills that a request for either would fit about equally well. */
export interface CompetingPair<Skill> {
  skills: [Skill, Skill];
  /** The cosine of their weighted words, from 0 to 1. */
  similarity: number;
  /** The words that they share, the most distinctive first. */
  words: string[];
}

/** Words that would fit the description of any skill. */
const FILLER_WORDS = new Set(
  `able agent ai appropriate ask asked assist assistance assistant basic capabilities claude common comprehensive cover
  description different expert functionality general generic handle help helper helpful include including invoke job
  kind mention misc miscellaneous multiple necessary operation perform powerful provide purpose related relevant request
  say simple skill specialist stuff task tool toolkit trigger use used useful user using util utilities utility variety
  various work working`.split(/\s+/),
);

/**
 * The similarity from which two descriptions compete. Lower thresholds find more, but soon mostly neighbours in one
 * field.
 */
const COMPETE_FROM = {
  usually: 0.55,
  /** Each name has a word that the other skill lacks, which helps an agent a little. */
  withDifferentNames: 0.7,
  /** One has a narrower subject, such as `mail-send` beside `mail`, or sends some requests to the other. */
  withBoundary: 0.8,
  /** Short descriptions look alike as soon as they name the same product. */
  withFewWords: 0.75,
  /** Their English names differ, but cannot be looked for in descriptions in another language. */
  withUnmatchedNames: 0.95,
};
const FEW_WORDS = 4;
/** Rarity is measured as if there were this many more skills, since a few skills cannot show which words are common. */
const UNSEEN_SKILLS = 30;
/** Each word leads to at most this many earlier skills, which keeps the work linear in the number of skills. */
const COMPARED_PER_WORD = 100;
const WORDS_SHOWN = 5;

/** Returns the words that say something about a skill's job, by their stems. */
export function contentWords(
  text: string,
  stems = new Map<string, string | null>(),
): Map<string, { word: string; count: number }> {
  const words = new Map<string, { word: string; count: number }>();
  for (const word of wordsOf(text)) {
    if (!stems.has(word)) stems.set(word, contentStem(word));
    const stem = stems.get(word);
    if (!stem) continue;
    const seen = words.get(stem);
    if (seen) seen.count++;
    else words.set(stem, { word, count: 1 });
  }
  return words;
}

/** Returns null for a word that says nothing about a skill's job. */
export function contentStem(word: string): string | null {
  const isFiller = functionWords.has(word) || FILLER_WORDS.has(word) || FILLER_WORDS.has(word.replace(/s$/, ""));
  return isFiller ? null : termOf(word);
}

/** Finds the skills whose descriptions compete, among those pairs that `canMeet` in one listing. */
export function competingPairs<Skill extends DescribedSkill>(
  skills: readonly Skill[],
  canMeet: (a: Skill, b: Skill) => boolean,
): CompetingPair<Skill>[] {
  const vectors = weighWords(skills);
  const skillsWithWord = new Map<string, { at: number; weight: number }[]>();
  const overlaps = new Float64Array(vectors.length);
  const pairs: CompetingPair<Skill>[] = [];
  for (const [at, vector] of vectors.entries()) {
    const met: number[] = [];
    for (const [stem, { weight }] of vector.words) {
      const earlier = skillsWithWord.get(stem) ?? [];
      skillsWithWord.set(stem, earlier);
      for (const holder of earlier) {
        if (overlaps[holder.at] === 0) met.push(holder.at);
        overlaps[holder.at] = (overlaps[holder.at] ?? 0) + weight * holder.weight;
      }
      if (earlier.push({ at, weight }) > COMPARED_PER_WORD) earlier.shift();
    }
    for (const earlier of met) {
      // The overlap leaves out some common words, so it only chooses which pairs to compare in full.
      const other = (overlaps[earlier] ?? 0) > COMPETE_FROM.usually / 2 ? vectors[earlier] : undefined;
      const pair = other && canMeet(other.skill, vector.skill) && compare(other, vector);
      if (pair) pairs.push(pair);
      overlaps[earlier] = 0;
    }
  }
  return pairs.sort((a, b) => b.similarity - a.similarity);
}

interface WordVector<Skill> {
  skill: Skill;
  /** TF-IDF weights of unit length. What the description says that the skill is not for is left out. */
  words: Map<string, { word: string; weight: number }>;
}

function weighWords<Skill extends DescribedSkill>(skills: readonly Skill[]): WordVector<Skill>[] {
  const stems = new Map<string, string | null>();
  const counted = skills.map((skill) => ({
    skill,
    words: contentWords(splitRefusals(skill.description).purpose, stems),
  }));
  const skillsWithWord = new Map<string, number>();
  for (const { words } of counted)
    for (const stem of words.keys()) skillsWithWord.set(stem, (skillsWithWord.get(stem) ?? 0) + 1);
  return counted.map(({ skill, words }) => {
    const weighted = [...words].map(([stem, { word, count }]) => {
      // A word that only a pair shares counts as much as one that is unique.
      const rarity = Math.log((skills.length + UNSEEN_SKILLS) / Math.max(skillsWithWord.get(stem) ?? 0, 2));
      return { stem, word, weight: (1 + Math.log(count)) * rarity };
    });
    const length = Math.sqrt(sum(weighted, ({ weight }) => weight * weight));
    return {
      skill,
      words: new Map(weighted.map(({ stem, word, weight }) => [stem, { word, weight: weight / length }])),
    };
  });
}

function compare<Skill extends DescribedSkill>(
  a: WordVector<Skill>,
  b: WordVector<Skill>,
): CompetingPair<Skill> | undefined {
  let similarity = 0;
  for (const [stem, { weight }] of a.words) similarity += weight * (b.words.get(stem)?.weight ?? 0);
  if (similarity < COMPETE_FROM.usually) return undefined;
  const shared = [...a.words].flatMap(([stem, { word, weight }]) => {
    const other = b.words.get(stem);
    return other ? { word, product: weight * other.weight } : [];
  });
  if (similarity < thresholdFor(a.skill, b.skill, shared.length)) return undefined;
  const words = shared.sort((x, y) => y.product - x.product).slice(0, WORDS_SHOWN);
  return { skills: [a.skill, b.skill], similarity, words: words.map(({ word }) => word) };
}

/** The better that an agent can tell two skills apart, the more alike their descriptions may be. */
function thresholdFor(a: DescribedSkill, b: DescribedSkill, sharedWords: number): number {
  const names = [ownNameWords(a, b), ownNameWords(b, a)];
  const subjects = names.filter(({ isStated }) => isStated).length;
  // Descriptions from one template, such as those of `docs-java` and `docs-python`, each state a subject of their own.
  if (subjects === 2) return Number.POSITIVE_INFINITY;
  if (names.some(({ exist }) => exist) && languageOf(a.description) !== ENGLISH) return COMPETE_FROM.withUnmatchedNames;
  if (subjects === 1 || pointsTo(a, b) || pointsTo(b, a)) return COMPETE_FROM.withBoundary;
  if (sharedWords <= FEW_WORDS) return COMPETE_FROM.withFewWords;
  return names.every(({ exist }) => exist) ? COMPETE_FROM.withDifferentNames : COMPETE_FROM.usually;
}

/** Tells whether a skill's name has words that the other skill hardly uses, and whether its description states one. */
function ownNameWords(skill: DescribedSkill, other: DescribedSkill): { exist: boolean; isStated: boolean } {
  const stemsOf = (text: string) => wordsOf(text).map(termOf);
  const [own, others] = [skill, other].map(({ description }) => stemsOf(splitRefusals(description).purpose));
  const uses = (stems: string[] | undefined, stem: string) => stems?.filter((one) => one === stem).length ?? 0;
  const otherName = stemsOf(other.name);
  const unshared = stemsOf(skill.name).filter((stem) => !otherName.includes(stem));
  const isStated = unshared.some((stem) => uses(own, stem) > 2 * uses(others, stem));
  const nameWords = contentWords(skill.name);
  return { isStated, exist: isStated || unshared.some((stem) => nameWords.has(stem) && uses(others, stem) === 0) };
}

/** Tells whether a description sends some requests to the other skill, as in "For scans, use pdf-ocr". */
function pointsTo({ description }: DescribedSkill, { name }: DescribedSkill): boolean {
  const isName = (word: string) => word.replace(/.*:/, "") === name;
  if (name.includes("-")) return description.split(/[^\w:-]+/).some(isName);
  return [...description.matchAll(/\b(?:use|see) (?:the )?[`/]?([\w:-]+)/gi)].some(([, word = ""]) => isName(word));
}
