import type { HiddenSkill } from "../agents/hook";
import { isListed } from "../agents/visibility";
import { cacheName } from "../base/fingerprint";
import type { Host } from "../base/host";
import { remember } from "../cache/remember";
import type { Catalog } from "../catalog/catalog";
import { CONFIDENT_FROM } from "../ranking/score";
import type { Match } from "../search/router";
import type { Config } from "../store/config";
import { Conversation } from "./conversation";
import type { Sight } from "./hidden";

/** Plain data, as it may go to a child process. */
export interface Question {
  agent: string;
  prompt: string;
  session?: string;
  model?: string;
  /** Skills that the user asked for by name. */
  typed: string[];
}

export interface Candidate extends HiddenSkill {
  hash: string;
  description: string;
  typed: boolean;
}

/** A fully listed skill that leads by this much fits clearly better. Lower makes the hook quieter; 5 to 15 is sensible. */
const CLEAR_LEAD = 10;
const RANKED = 12;

/** The agent is sent its listing once, so what it sees is settled once for a session too, unless its files change. */
export async function sightFor(host: Host, catalog: Catalog, { agent, session: id, model }: Question): Promise<Sight> {
  const session = new Conversation(host, agent, id);
  const key = ["hook", agent, host.cwd, catalog.stamp, model ?? ""];
  return (
    session.recall<Sight>(cacheName(key)) ??
    remember(host, key, async (reader) => {
      const sight = await (await import("./hidden")).sightOf(host, reader, catalog, agent, model);
      session.keep(cacheName(key), sight);
      return sight;
    })
  );
}

/** The hidden skills that deserve a word, best first. */
export async function findCandidates(
  host: Host,
  config: Config,
  catalog: Catalog,
  sight: Sight,
  question: Question,
): Promise<Candidate[]> {
  const hidden = Object.entries(sight.hidden);
  const typed = hidden.filter(([, skill]) => !isListed(skill) && question.typed.includes(skill.name));
  if (typed.length > 0) return typed.map(([hash, skill]) => ({ ...skill, hash, description: "", typed: true }));
  if (hidden.length === 0) return [];
  const { openRouter } = await import("../search/router");
  const router = await openRouter(host, config, catalog, { vectors: "stored" });
  const { matches } = await router.route(question.prompt, {
    top: RANKED,
    agent: question.agent,
    minScore: CONFIDENT_FROM,
  });
  return worthOffering(matches, sight);
}

export function worthOffering(
  matches: readonly Pick<Match, "skill" | "score">[],
  { hidden, inFull }: Pick<Sight, "hidden" | "inFull">,
): Candidate[] {
  const bestListed = Math.max(
    0,
    ...matches.filter(({ skill }) => inFull.includes(skill.hash)).map(({ score }) => score),
  );
  return matches.flatMap(({ skill: { hash, description }, score }) => {
    const skill = hidden[hash];
    return skill && score >= CONFIDENT_FROM && bestListed - score < CLEAR_LEAD
      ? { ...skill, hash, description, typed: false }
      : [];
  });
}
