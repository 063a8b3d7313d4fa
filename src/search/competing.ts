import type { Host } from "../base/host";
import { remember } from "../cache/remember";
import type { CompetingPair, DescribedSkill } from "./descriptions";

/** Two skills can compete only if one agent lists both, under different names, and they are not copies. */
export interface Competitor extends DescribedSkill {
  listedAs: string;
  agents: string[];
  /** Identical copies share this hash. */
  hash: string;
}

/**
 * Finds the skills whose descriptions compete. With a `host`, the result is cached by what it depends on, so an edit to
 * a skill's body does not have all descriptions compared again.
 */
export async function findCompetitors<Skill extends Competitor>(
  host: Host | undefined,
  skills: readonly Skill[],
): Promise<CompetingPair<Skill>[]> {
  // A hash changes with the body, so the position of the last copy stands for it.
  const lastCopies = new Map(skills.map(({ hash }, at) => [hash, at]));
  const numbered = skills.map(({ name, description, listedAs, agents, hash }, at) => {
    return { name, description, listedAs, agents, copy: lastCopies.get(hash), at };
  });
  async function compare() {
    const pairs = (await import("./descriptions")).competingPairs(
      numbered,
      (a, b) => a.copy !== b.copy && a.listedAs !== b.listedAs && a.agents.some((id) => b.agents.includes(id)),
    );
    return pairs.map((pair) => ({ ...pair, skills: pair.skills.map(({ at }) => at) }));
  }
  const pairs = await (host ? remember(host, ["competing", JSON.stringify(numbered)], compare) : compare());
  return pairs.map((pair) => ({ ...pair, skills: pair.skills.map((at) => skills[at]) as [Skill, Skill] }));
}
