import { sum } from "../store/sum";
import { scoreKeywords } from "./bm25";
import { closenessOf, type Meaning } from "./closeness";
import { type Card, type Evidence, gatherEvidence } from "./evidence";
import { type Features, rankingFeatures, type Setting, type Signals, weigh } from "./features";
import type { Reading } from "./request";
import type { SkillIndex } from "./skill-index";
import { ENGLISH } from "./words";

/** The index, and a way to read a skill. A skill that may not be offered has no card. */
export interface Library<Held extends Card> {
  index: SkillIndex;
  cardOf(skill: number): Held | undefined;
}

export interface Candidate<Held extends Card> {
  skill: number;
  card: Held;
  signals: Signals;
  evidence: Evidence;
  /** Its place in the ranking, as a logit. */
  merit: number;
}

export interface Search {
  reading: Reading;
  meaning?: Meaning;
  /** How many skills to look at closely. */
  count: number;
  weights: Features;
  keywordScale: number;
  modelScale: number;
}

/** The merit that a skill loses for saying that it is not for this. It lets a close rival pass. */
const REFUSAL_COST = 2;

/** The merit that a skill gains when the request asks for it as a skill, by name. */
const CALL_BONUS = 5;

/** For joining a merit and a position into one positive whole number, in which the earlier position wins a tie. */
const MERIT_FLOOR = 1e5;
const MERIT_STEPS = 1e4;
const POSITIONS = 0x10000;

/** Weighs every skill by its keywords and its vector, then reads the best for names, phrases and refusals. Best first. */
export function findCandidates<Held extends Card>(
  { index, cardOf }: Library<Held>,
  { reading, meaning, count, weights, keywordScale, modelScale }: Search,
): { setting: Setting; candidates: Candidate<Held>[] } {
  const keywords = scoreKeywords(index, reading);
  const closeness = meaning ? closenessOf(meaning, keywords.scores) : new Float32Array(index.size);
  const setting: Setting = {
    reading,
    meaning,
    skills: index.size,
    rarity: sum(keywords.rarities, (rarity) => rarity),
    keywordScale,
    modelScale: meaning ? modelScale : 0,
  };
  const language = reading.language === ENGLISH ? -1 : reading.language;
  const order = firstOrder(
    setting,
    weights,
    keywords.scores,
    closeness,
    (skill) => index.languages[skill] === language,
  );

  const chosen: { skill: number; card: Held }[] = [];
  for (let at = order.length - 1; at >= 0 && chosen.length < count; at--) {
    const skill = POSITIONS - 1 - ((order[at] as number) % POSITIONS);
    const hasEvidence = keywords.scores[skill] || (setting.modelScale > 0 && (closeness[skill] as number) > 0);
    const card = hasEvidence ? cardOf(skill) : undefined;
    if (card) chosen.push({ skill, card });
  }
  const candidates = gatherEvidence(index, reading, keywords, chosen).map((evidence, at) => {
    const { skill, card } = chosen[at] as (typeof chosen)[number];
    const signals = {
      keywords: keywords.scores[skill] ?? 0,
      closeness: closeness[skill] ?? 0,
      cosine: meaning?.family === "other" ? 0 : meaning?.cosines[skill] || 0,
      sameLanguage: Number(index.languages[skill] === language),
    };
    return {
      skill,
      card,
      signals,
      evidence,
      merit: weigh(rankingFeatures(setting, signals, evidence), weights) + ruledMerit(evidence),
    };
  });
  return { setting, candidates: candidates.sort((a, b) => b.merit - a.merit || a.skill - b.skill) };
}

/** Each skill's merit without its evidence, joined with its position into one number, so that a native sort orders them. */
function firstOrder(
  setting: Setting,
  weights: Features,
  keywords: Float32Array,
  closeness: Float32Array,
  sharesLanguage: (skill: number) => boolean,
): Float64Array {
  const [unlike, alike] = [slopesOf(setting, weights, 0), slopesOf(setting, weights, 1)];
  const order = new Float64Array(keywords.length);
  for (let skill = 0; skill < order.length; skill++) {
    const { start, perKeyword, perRoot, perCloseness } = sharesLanguage(skill) ? alike : unlike;
    const score = keywords[skill] as number;
    const merit = start + perKeyword * score + perRoot * Math.sqrt(score) + perCloseness * (closeness[skill] as number);
    order[skill] = Math.round((merit + MERIT_FLOOR) * MERIT_STEPS) * POSITIONS + POSITIONS - 1 - skill;
  }
  return order.sort();
}

/** Merit is linear in closeness, in the keyword score and in its root, so a few points give every slope. */
function slopesOf(setting: Setting, weights: Features, sameLanguage: number) {
  const meritOf = (signals: Partial<Signals>) =>
    weigh(rankingFeatures(setting, { keywords: 0, closeness: 0, cosine: 0, sameLanguage, ...signals }), weights);
  const start = meritOf({});
  const perKeyword = (meritOf({ keywords: 4 }) + start) / 2 - meritOf({ keywords: 1 });
  const perRoot = meritOf({ keywords: 1 }) - start - perKeyword;
  return { start, perKeyword, perRoot, perCloseness: meritOf({ closeness: 1 }) - start };
}

/** What the user or the author said outright. The benchmark has too few such cases to fit. */
function ruledMerit({ named, refused }: Evidence): number {
  if (named?.called) return CALL_BONUS;
  return refused.length > 0 ? -REFUSAL_COST : 0;
}
