import type { HiddenSkill } from "../agents/hook";
import { lazyMap } from "../base/collections";
import type { Host } from "../base/host";
import { rememberPack } from "../cache/remember";
import type { Catalog } from "../catalog/catalog";

/** How one agent sees each ranked skill, by its position in the catalog. A skill is decoded only when it is asked for. */
export interface SkillVisibility {
  hidesAny: boolean;
  isListedInFull(position: number): boolean;
  /** Tells whether the agent may use it at all. */
  isAvailable(position: number): boolean;
  hiddenAt(position: number): HiddenSkill | undefined;
}

const UNAVAILABLE = 0;
const IN_FULL = 1;
const HIDDEN = 2;

/** The answer is cached, and an edit to a skill's body keeps it. */
export async function readVisibility(
  host: Host,
  catalog: Catalog,
  { agent, model }: { agent: string; model?: string },
): Promise<SkillVisibility> {
  const key = ["hook", agent, host.cwd, catalog.summary.listingStamp, model ?? ""];
  const pack = await rememberPack(host, key, async (reader) => {
    const { hidden, inFull } = await (await import("./hidden")).findHiddenSkills(host, reader, catalog, agent, model);
    const states = new Uint8Array(catalog.summary.ranked);
    for (const position of inFull) states[position] = IN_FULL;
    for (const position of hidden.keys()) states[position] = HIDDEN;
    return { states, hidden: lazyMap(states.keys(), (position) => JSON.stringify(hidden.get(position)) ?? "") };
  });
  const states = pack.numbers("states", Uint8Array);
  return {
    hidesAny: states.includes(HIDDEN),
    isListedInFull: (position) => states[position] === IN_FULL,
    isAvailable: (position) => states[position] !== UNAVAILABLE,
    hiddenAt: (position) => (states[position] === HIDDEN ? JSON.parse(pack.row("hidden", position)) : undefined),
  };
}
