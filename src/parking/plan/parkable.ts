import type { SwitchMode } from "../../agents/control";
import type { Entry } from "../../agents/listing";
import { messageOf } from "../../base/errors";
import type { SkillLookup } from "../../catalog/find-skill";
import type { SwitchPatch } from "../../setup/patch";
import type { SkillUsage, Usage } from "../../usage/usage";
import { InMemoryFiles } from "../apply/simulate";
import { collateralFinder, namesakesIn, skillEntry, switchPatch } from "./switches";
import type { ParkingTrial } from "./trial";

export interface ParkingCriteria {
  trial: ParkingTrial;
  /** The skills in the catalog. A skill that we cannot route is never parked. */
  routed: SkillLookup;
  pinned: readonly string[];
  mode: SwitchMode;
  /** Parks for this project alone. The history must then be that of the project. */
  project?: string;
  /** A skill is in use if it was used within this many days. */
  days: number;
  history: Pick<Usage, "since" | "unbrokenSince" | "gaps" | "projects">;
  lastUsed(entry: Entry): number | null;
  /** By default, the skills that are listed in full may be picked. */
  mayBePicked?(entry: Entry): boolean;
}

/** What `park --unused` and `park --fit` choose from in one agent. */
export interface Parkable extends ParkingCriteria {
  /** The skills that the agent's own switch can park singly. */
  skills: ParkableSkill[];
  /** Why there are none at all, such as a settings file that does not parse. */
  obstacle?: Obstacle;
  isPinned(entry: Entry): boolean;
}

export interface ParkableSkill {
  entry: Entry;
  patch: SwitchPatch;
}

export interface Obstacle {
  text: string;
  /** What to type instead, for a terminal. */
  hint?: string;
}

export async function findParkable(criteria: ParkingCriteria): Promise<Parkable> {
  const { trial, routed, mode, project, mayBePicked = ({ shown }) => shown === "full" } = criteria;
  const { context, view } = trial;
  const pinned = new Set(criteria.pinned.flatMap((pin) => routed.called(pin)).map(({ realPath }) => realPath));
  const obstacle = await switchProblem(trial, project);
  const skills: ParkableSkill[] = [];
  for (const entry of obstacle ? [] : view.inventory.entries) {
    if (entry.kind !== "skill" || entry.scope === "builtin" || !mayBePicked(entry) || !routed.at(entry.realPath))
      continue;
    const outcome = switchPatch(context, view, entry, mode, project);
    if ("patch" in outcome && !outcome.overruled) skills.push({ entry, patch: outcome.patch });
  }
  return { ...criteria, skills, obstacle, isPinned: ({ realPath }) => pinned.has(realPath) };
}

/** Makes the `lastUsed` of the criteria. It goes by path, because a what-if listing holds copies of the entries. */
export function lastUseOf(entries: readonly Entry[], tallies: readonly SkillUsage[]): ParkingCriteria["lastUsed"] {
  const times = new Map<string, number>();
  for (const [at, { lastUsed }] of tallies.entries())
    if (lastUsed !== null) times.set(entries[at]?.path ?? "", lastUsed);
  return ({ path }) => times.get(path) ?? null;
}

/** Makes a function that gives the reason, if there is one, to park a skill only when the user names it. */
export function reasonsToSpare({ trial, history, isPinned }: Parkable): (skill: ParkableSkill) => string | undefined {
  const alsoSwitched = collateralFinder(trial.view);
  const namesakeOf = namesakesIn(trial.context, history.projects);
  return ({ entry, patch }) => {
    if (isPinned(entry)) return "pinned";
    const hitsOthers = alsoSwitched(entry, patch).length > 0 || namesakeOf(entry, patch);
    return hitsOthers ? "named like a project's skill" : undefined;
  };
}

async function switchProblem({ context, view }: ParkingTrial, project?: string): Promise<Obstacle | undefined> {
  const skipped = view.control.skippedSettings?.(context);
  if (skipped) return { text: skipped };
  const outcome = switchPatch(context, view, skillEntry(context, view, "any-skill"), "park", project);
  if ("refusal" in outcome)
    return { text: `Nothing is parked in ${view.agent.title}, because ${outcome.refusal}.`, hint: outcome.hint };
  try {
    for (const change of outcome.patch.changes) await new InMemoryFiles().has(change);
    return undefined;
  } catch (error) {
    return { text: messageOf(error) };
  }
}
