import type { HiddenSkill } from "../agents/hook";
import { isListed } from "../agents/visibility";
import type { Host } from "../base/host";
import type { Catalog } from "../catalog/catalog";
import type { Skill } from "../catalog/skill";
import { slashCommand } from "../ranking/prompt";
import { CONFIDENT_FROM, EXACT_NAME, MAX_OFFERS } from "../ranking/score";
import type { Match } from "../search/router";
import type { Config } from "../store/config";
import type { HiddenSkills } from "./hidden";

/** A request is plain data, because it may be sent to a child process. */
export interface HookRequest {
  agent: string;
  /** The words that the user typed. */
  prompt: string;
  model?: string;
  /** Skills that the user named in the agent's own syntax, such as `$name`. */
  typedNames: string[];
}

export interface Offer extends HiddenSkill {
  hash: string;
  description: string;
  score: number;
  /** Whether the user asked for it by name. */
  requested: boolean;
}

/** A fully listed skill that leads by this much fits clearly better. Lower makes the hook quieter; 5 to 15 is sensible. */
const CLEAR_LEAD = 10;
/** Leaves room for every skill that one prompt could ask for by name. */
const RANKED = 12;

/** Returns the hidden skills that fit the prompt, best first. */
export async function chooseOffers(
  host: Host,
  config: Config,
  catalog: Catalog,
  listing: HiddenSkills,
  { agent, prompt, typedNames }: HookRequest,
): Promise<Offer[]> {
  const hidden = Object.entries(listing.hidden);
  const typed = hidden.filter(([, skill]) => !isListed(skill) && typedNames.includes(skill.name));
  if (typed.length > 0)
    return typed.map(([hash, skill]) => ({ ...skill, hash, description: "", score: EXACT_NAME, requested: true }));
  if (hidden.length === 0) return [];
  const isCommand = slashCommand(prompt) !== undefined;
  const { openRouter } = await import("../search/router");
  const router = await openRouter(host, config, catalog, { vectors: isCommand ? "off" : "stored" });
  // A skill that this agent lacks must neither take a place nor count as a rival.
  const available = new Set([...Object.keys(listing.hidden), ...listing.inFull]);
  const accepts = ([copy]: readonly Skill[]) => available.has(copy?.hash ?? "");
  const { matches } = await router.route(prompt, { purpose: "hook", top: RANKED, minScore: 0, agent, accepts });
  // The agent itself runs the command of a skill that is in its listing.
  return worthOffering(matches, listing).filter((offer) => !(isCommand && isListed(offer)));
}

export function worthOffering(
  matches: readonly Pick<Match, "skill" | "score" | "requested">[],
  { hidden, inFull }: Pick<HiddenSkills, "hidden" | "inFull">,
): Offer[] {
  const bestListed = matches.find(({ skill }) => inFull.includes(skill.hash))?.score ?? 0;
  return matches.flatMap(({ skill: { hash, description }, score, requested }, place) => {
    const skill = hidden[hash];
    const fits = place < MAX_OFFERS && score >= CONFIDENT_FROM && bestListed - score < CLEAR_LEAD;
    return skill && (requested || fits) ? { ...skill, hash, description, score, requested } : [];
  });
}
