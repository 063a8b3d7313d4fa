import type { HiddenSkill } from "../agents/hook";
import { isListed } from "../agents/visibility";
import type { Host } from "../base/host";
import type { Catalog } from "../catalog/catalog";
import { slashCommand } from "../ranking/prompt";
import { CONFIDENT_FROM, EXACT_NAME, MAX_OFFERS } from "../ranking/score";
import type { Match } from "../search/router";
import type { Config } from "../store/config";
import type { SkillVisibility } from "./visibility";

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
  visibility: SkillVisibility,
  { agent, prompt, typedNames }: HookRequest,
): Promise<Offer[]> {
  if (!visibility.hidesAny) return [];
  const typed = typedOffers(catalog, visibility, typedNames);
  if (typed.length > 0) return typed;
  const isCommand = slashCommand(prompt) !== undefined;
  const { openRouter } = await import("../search/router");
  const router = await openRouter(host, config, catalog, { vectors: isCommand ? "off" : "stored" });
  // A skill that this agent lacks must neither take a place nor count as a rival.
  const accepts = (_: unknown, position: number) => visibility.isAvailable(position);
  const { matches } = await router.route(prompt, { purpose: "hook", top: RANKED, minScore: 0, agent, accepts });
  // The agent itself runs the command of a skill that is in its listing.
  return worthOffering(matches, visibility).filter((offer) => !(isCommand && isListed(offer)));
}

export function worthOffering(
  matches: readonly Pick<Match, "skill" | "position" | "score" | "requested">[],
  { hiddenAt, isListedInFull }: Pick<SkillVisibility, "hiddenAt" | "isListedInFull">,
): Offer[] {
  const bestListed = matches.find(({ position }) => isListedInFull(position))?.score ?? 0;
  return matches.flatMap(({ skill: { hash, description }, position, score, requested }, place) => {
    const fits = place < MAX_OFFERS && score >= CONFIDENT_FROM && bestListed - score < CLEAR_LEAD;
    const skill = requested || fits ? hiddenAt(position) : undefined;
    return skill ? { ...skill, hash, description, score, requested } : [];
  });
}

/** Returns the skills outside the listing that the user named in the agent's own syntax. */
function typedOffers(catalog: Catalog, { hiddenAt }: SkillVisibility, names: readonly string[]): Offer[] {
  const offers: Offer[] = [];
  for (let position = 0; names.length > 0 && position < catalog.summary.ranked; position++) {
    const skill = hiddenAt(position);
    if (!skill || isListed(skill) || !names.includes(skill.name)) continue;
    const hash = catalog.group(position)[0]?.hash ?? "";
    offers.push({ ...skill, hash, description: "", score: EXACT_NAME, requested: true });
  }
  return offers;
}
