import { inBody, inDescription, inName, nameTerm, type SkillIndex, skillOf } from "./skill-index";
import { squash, termOf, wordsOf } from "./words";

/** What ranking reads of a skill once it is among the best. */
export interface Card {
  names: readonly string[];
  description: string;
}

export interface Question {
  request: string;
  translation?: string;
  meaning?: { family: "multilingual" | "minilm" | "other"; cosines: Float32Array };
  fusion?: { keywordWeight: number; aiWeight: number };
  pinned: readonly string[];
  weights: Readonly<Record<string, number>>;
  top: number;
  minScore: number;
}

export interface Ranked<Held extends Card> {
  card: Held;
  score: number;
  reason: string;
  evidence: string[];
}

export function excerptOf(request: string): string {
  return request.slice(0, 2000);
}

export function rank<Held extends Card>(
  index: SkillIndex,
  cardOf: (skill: number) => Held | undefined,
  question: Question,
): Ranked<Held>[] {
  const sums = new Float32Array(index.size);
  const terms = new Set(wordsOf(excerptOf(question.request)).map(termOf));
  for (const term of terms) {
    const postings = index.postings(term);
    const rarity = Math.log((index.size + 100) / (postings.length + 1));
    for (const held of postings) {
      const count = 3 * inName(held) + inDescription(held) + 0.1 * inBody(held);
      sums[skillOf(held)] = (sums[skillOf(held)] ?? 0) + (rarity * count) / (count + 1.2) / Math.sqrt(terms.size);
    }
  }
  const scores = sums.map(
    (sum, at) => 99 / (1 + Math.exp(4 - 1.5 * sum - 20 * Math.max(0, (question.meaning?.cosines[at] || 0) - 0.8))),
  );
  for (const held of index.postings(nameTerm(squash(question.request)))) scores[skillOf(held)] = 100;
  return [...scores.entries()]
    .filter(([, score]) => score >= question.minScore)
    .sort((a, b) => b[1] - a[1])
    .slice(0, question.top + 20)
    .flatMap(([at, score]) => {
      const card = cardOf(at);
      return card
        ? [{ card, score: Math.round(score), reason: score === 100 ? "exact_name" : "keyword_match", evidence: [] }]
        : [];
    })
    .slice(0, question.top);
}
