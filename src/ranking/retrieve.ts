// Stage 2: from all skills to the few that are worth a close look, with what the request says about each.

import { sum } from "../base/collections";
import { ENGLISH } from "../base/language";
import { scoreGlosses, scoreKeywords } from "./bm25";
import { gatherEvidence, restsOnOneWord, type WordEvidence } from "./evidence";
import { glossesOf, isGibberish } from "./glosses";
import type { ParsedRequest } from "./parse";
import { type ModelOutput, similarities } from "./similarity";
import { type Library, type SkillMetadata, skillsNamed } from "./skill-index";

export interface Candidate<Skill extends SkillMetadata = SkillMetadata> extends WordEvidence {
  /** Its position in the index. A lower one has precedence. */
  id: number;
  skill: Skill;
  /** `exact` means that the request is its name, and `requested` that the request asks for it by name. */
  named?: "exact" | "requested";
  keywordScore: number;
  glossScore: number;
  similarity: number;
  cosine: number;
  generality: number;
  /** How many terms its description has. */
  descriptionLength: number;
  /** Whether all that links it to the request is one word of its name, which may be meant in another sense. */
  isCoincidence: boolean;
  /** Whether it shares a language other than English with the request. */
  sameLanguage: boolean;
}

/** What is true of a request, whichever the skill. */
export interface QueryContext {
  request: ParsedRequest;
  model?: ModelOutput;
  librarySize: number;
  /** The sum of the rarities of the request's terms. */
  totalRarity: number;
  bestKeywordScore: number;
  mix: SignalWeights;
}

export interface Retrieval<Skill extends SkillMetadata = SkillMetadata> extends QueryContext {
  candidates: Candidate<Skill>[];
}

/** How much keywords and the model count: 1 as fitted, and 0 not at all. */
export interface SignalWeights {
  keywords: number;
  model: number;
}

/** More candidates cost time, and a skill further down seldom climbs to the first five. */
const CANDIDATES = 30;
/** What glosses count for in choosing the candidates, beside 1 for the keywords and 1 for the vector. */
const GLOSS_WEIGHT = 0.7;
/** A posting has room for this many skills. */
const MAX_IDS = 2 ** 16;
/** By this much above "no skill", the tuned model takes a skill to be about seven times likelier than none. */
const CLEAR_MARGIN = 0.05;

export function retrieve<Skill extends SkillMetadata>(
  library: Library<Skill>,
  request: ParsedRequest,
  options: { model?: ModelOutput; mix?: SignalWeights; top?: number },
): Retrieval<Skill> {
  const { index } = library;
  // Some skill is always nearest, even to random keys, so the model is ignored for gibberish.
  const model =
    options.mix?.model === 0 || !options.model || isGibberish(request, options.model) ? undefined : options.model;
  const mix = model ? (options.mix ?? { keywords: 1, model: 1 }) : { keywords: 1, model: 0 };
  const typed = scoreKeywords(index, request);
  const glossed = scoreGlosses(index, model ? glossesOf(index, request, model) : []);
  const zeros = new Float32Array(index.size);
  const { cosines, similarity } = model ? similarities(model, typed.scores) : { cosines: zeros, similarity: zeros };

  const idsNamed = (names: readonly string[]) => new Set(names.flatMap((name) => skillsNamed(library, name)));
  const exact = idsNamed([request.text]);
  const requested = idsNamed(request.requested);
  const declined = idsNamed(request.declined);
  const ranked = sortByRetrievalScore([
    { scores: typed.scores, weight: mix.keywords },
    { scores: similarity, weight: mix.model },
    { scores: glossed.scores, weight: mix.model * GLOSS_WEIGHT },
  ]);
  const count = Math.max(CANDIDATES, options.top ?? 0);
  const chosen: { id: number; skill: Skill }[] = [];
  for (const id of withoutRepeats(exact, requested, ranked)) {
    const skill = declined.has(id) && !requested.has(id) ? undefined : library.skillAt(id);
    if (skill && chosen.push({ id, skill }) === count) break;
  }

  const candidates = gatherEvidence(index, request, chosen, { typed, glossed }).map(
    (evidence, at): Candidate<Skill> => {
      const { id, skill } = chosen[at] as (typeof chosen)[number];
      return {
        ...evidence,
        id,
        skill,
        named: exact.has(id) ? "exact" : requested.has(id) ? "requested" : undefined,
        keywordScore: typed.scores[id] ?? 0,
        glossScore: glossed.scores[id] ?? 0,
        similarity: similarity[id] ?? 0,
        cosine: cosines[id] ?? 0,
        generality: model?.generality?.(id) ?? 0,
        descriptionLength: index.descriptionLengths[id] ?? 0,
        isCoincidence:
          restsOnOneWord(request, evidence) && !((cosines[id] ?? 0) > (model?.noSkillCosine ?? 1) + CLEAR_MARGIN),
        sameLanguage: request.language !== ENGLISH && index.languages[id] === request.language,
      };
    },
  );
  const totalRarity = sum(typed.rarities, (rarity) => rarity);
  return { request, model, mix, librarySize: index.size, totalRarity, bestKeywordScore: max(typed.scores), candidates };
}

/**
 * Returns the skills with any positive signal, best first by the sum of their scores, each as a share of the best of
 * its kind.
 */
function* sortByRetrievalScore(signals: readonly { scores: Float32Array; weight: number }[]): Generator<number> {
  const totals = new Float32Array(signals[0]?.scores.length ?? 0);
  for (const { scores, weight } of signals) {
    const best = max(scores);
    for (let id = 0; best > 0 && id < totals.length; id++)
      totals[id] = (totals[id] as number) + (weight * Math.max(scores[id] as number, 0)) / best;
  }
  // Sorting bare numbers is many times quicker than sorting with a comparison. The bits of positive floats sort as their
  // values do, so each key is those bits and then the id, which counts down so that a lower one wins a tie.
  const bits = new Uint32Array(totals.buffer);
  const keys = new Float64Array(totals.length);
  let count = 0;
  for (let id = 0; id < totals.length; id++)
    if ((totals[id] as number) > 0) keys[count++] = (bits[id] as number) * MAX_IDS + (MAX_IDS - 1 - id);
  for (const key of keys.subarray(0, count).sort().reverse()) yield MAX_IDS - 1 - (key % MAX_IDS);
}

function* withoutRepeats(...lists: Iterable<number>[]): Generator<number> {
  const seen = new Set<number>();
  for (const list of lists) for (const id of list) if (!seen.has(id) && seen.add(id)) yield id;
}

function max(scores: Float32Array): number {
  let best = 0;
  for (let id = 0; id < scores.length; id++) if ((scores[id] as number) > best) best = scores[id] as number;
  return best;
}
