// The pipeline. A request that `parse.ts` has read goes through four more stages, each in the file of its name.

import { type Explanation, explain, ONLY_PINNED } from "./explain";
import { scoreCandidates } from "./judge";
import type { ParsedRequest } from "./parse";
import { type Preferences, personalise } from "./personalise";
import { retrieve, type SignalWeights } from "./retrieve";
import { NO_MATCH_BELOW } from "./score";
import type { ModelOutput } from "./similarity";
import { type Library, type SkillMetadata, skillsNamed } from "./skill-index";

export interface Query {
  request: ParsedRequest;
  /** What the model says about `request`. Without it, keywords rank alone. */
  model?: ModelOutput;
  /** The request as typed, if `request` is its translation. Each skill keeps the better of its two scores. */
  original?: ParsedRequest;
  mix?: SignalWeights;
  preferences: Preferences;
  top: number;
  minScore: number;
}

export interface Result<Skill> extends Explanation {
  skill: Skill;
  score: number;
  /** Whether the request asks for this skill by name, as in "use the X skill" or "/X". */
  requested: boolean;
}

/** Returns the skills that fit a request, best first, one for each name. */
export function rank<Skill extends SkillMetadata>(library: Library<Skill>, query: Query): Result<Skill>[] {
  const { request, model, original, mix, preferences, top, minScore } = query;

  function resultsFor(request: ParsedRequest, model?: ModelOutput): Result<Skill>[] {
    const retrieval = retrieve(library, request, { model, mix, top });
    const scored = scoreCandidates(retrieval);
    const matches = personalise(scored, retrieval, preferences).filter(({ score }) => score >= minScore);
    return matches.slice(0, top).map((match) => ({
      skill: match.skill,
      score: match.score,
      requested: match.named === "requested",
      ...explain(request, match),
    }));
  }

  const results = [...resultsFor(request, model), ...(original ? resultsFor(original) : [])];
  const pins = request.purpose === "search" ? pinnedSkills(library, preferences) : [];
  const pinScore = Math.min(minScore, NO_MATCH_BELOW - 1);
  const names = new Set<string | undefined>();
  return results
    .sort((a, b) => b.score - a.score)
    .concat(pins.map((skill) => ({ skill, score: pinScore, requested: false, ...ONLY_PINNED })))
    .filter(({ skill }) => !names.has(skill.names[0]) && names.add(skill.names[0]))
    .slice(0, top);
}

function pinnedSkills<Skill extends SkillMetadata>(library: Library<Skill>, { pinned }: Preferences): Skill[] {
  return pinned.flatMap((pin) =>
    skillsNamed(library, pin)
      .flatMap((id) => library.skillAt(id) ?? [])
      .filter(({ names }) => names.includes(pin)),
  );
}
