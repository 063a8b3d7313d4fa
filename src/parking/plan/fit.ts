import type { Entry, Listing } from "../../agents/listing";
import { isRouterSkill } from "../../setup/parked";
import type { Patch } from "../../setup/patch";
import { type Obstacle, type Parkable, type ParkableSkill, reasonsToSpare } from "./parkable";
import { budgetPatch } from "./switches";
import { missingHistory, periodStart } from "./unused";

export interface FitGoal {
  /** The size to reach. Without it, the least that still describes every skill in use. */
  tokens?: number;
  /**
   * Whether the set-up limits the listing already. The limit is then worked out again even where it saves nothing more.
   */
  hasLimit: boolean;
}

export interface Fit {
  /** The skills to park. */
  entries: Entry[];
  /** The size for the agent's own budget setting, where skills that have no switch need it. */
  limit?: number;
  /** The switches of those skills, and that setting. */
  patches: Patch[];
  /** The least that the listing can cost, if that is more than the size asked for. */
  floor?: number;
  /** Why nothing can be done: no switch, or no history. */
  obstacle?: Obstacle;
}

/** A budget setting that saves less than this is not worth a line in the user's settings. */
const LEAST_SAVING = 100;
/** Limits are multiples of this, which keeps them readable and the search short. */
const LIMIT_STEP = 20;

/**
 * Returns what `park --fit` does in one agent. Each choice is tried on the agent's own rules, so the size is not a
 * guess.
 */
export function fitListing(parkable: Parkable, { tokens, hasLimit }: FitGoal): Fit {
  const noHistory = missingHistory(parkable);
  const obstacle = parkable.obstacle ?? (tokens === undefined ? noHistory : undefined);
  if (obstacle) return { entries: [], patches: [], obstacle };
  const queue = new ParkingQueue(parkable);
  if (tokens === undefined) return fitToUse(queue, hasLimit);
  const fit = fitToSize(queue, tokens);
  return fit.floor === undefined || noHistory ? fit : { ...fitToUse(queue, hasLimit), floor: fit.floor };
}

/** Parks every unused skill, and searches for the least limit that still describes those in use. */
function fitToUse(queue: ParkingQueue, hasLimit: boolean): Fit {
  const { unused, isInUse } = queue;
  if (!queue.canLimit()) return queue.fit(unused);
  const unlimited = queue.withoutUnused();
  const limitedTo = queue.limitsWithoutUnused();
  // A budget may count wide letters twice, and line breaks too.
  const steps = Math.ceil((3 * unlimited.uncutTokens) / LIMIT_STEP);
  const describesAll = (step: number) => !cutsAny(limitedTo((step + 1) * LIMIT_STEP), isInUse);
  const limit = (firstThat(describesAll, steps) + 1) * LIMIT_STEP;
  const saves = limitedTo(limit).tokens <= unlimited.tokens - LEAST_SAVING;
  return queue.fit(unused, saves || hasLimit || cutsAny(unlimited, isInUse) ? limit : undefined);
}

/** Searches for the fewest skills to park. If parking all of them is not enough, it parks none and gives the floor. */
function fitToSize(queue: ParkingQueue, tokens: number): Fit {
  // The budget drops the descriptions of unused skills that have no switch, so it comes before parking a used one.
  const limit = queue.canLimit() && queue.withoutUnused().tokens > tokens ? tokens : undefined;
  const smallest = queue.listing(queue.length, limit);
  if (smallest.tokens > tokens) return { ...queue.fit(0), floor: smallest.tokens };
  const mustDescribe = [queue.isInUse, isRouter].find((counts) => limit && !cutsAny(smallest, counts)) ?? (() => false);
  const isEnough = (parked: number) => {
    if (limit && parked < queue.unused) return false;
    const listing = queue.listing(parked, limit);
    return listing.tokens <= tokens && !cutsAny(listing, mustDescribe);
  };
  return queue.fit(firstThat(isEnough, queue.length), limit);
}

/** The skills that may be parked, in the order in which they go. `parked` is how many of them do. */
class ParkingQueue {
  readonly length: number;
  /** How many are unused. They come first. */
  readonly unused: number;
  readonly isInUse: (entry: Entry) => boolean;
  private readonly skills: ParkableSkill[];
  private listingWithoutUnused: Listing | undefined;

  constructor(private readonly parkable: Parkable) {
    const start = periodStart(parkable);
    const scopes = parkable.project ? ["user", "plugin", "project"] : ["user", "plugin"];
    const reasonToSpare = reasonsToSpare(parkable);
    // The longest unused go first, and of those the ones that cost most.
    const skills = parkable.skills
      .filter((skill) => scopes.includes(skill.entry.scope) && !reasonToSpare(skill))
      .map(({ entry, patch }) => ({ entry, patch, lastUsed: parkable.lastUsed(entry) ?? 0 }))
      .sort((a, b) => a.lastUsed - b.lastUsed || b.entry.description.length - a.entry.description.length);
    this.skills = skills;
    this.length = skills.length;
    this.unused = skills.filter(({ lastUsed }) => lastUsed < start).length;
    this.isInUse = (entry) => (parkable.lastUsed(entry) ?? 0) >= start || parkable.isPinned(entry) || isRouter(entry);
  }

  fit(parked: number, limit?: number): Fit {
    const skills = this.skills.slice(0, parked);
    const budget = this.budget(limit);
    const patches = [...skills.map(({ patch }) => patch), ...(budget ? [budget] : [])];
    return { entries: skills.map(({ entry }) => entry), limit, patches };
  }

  listing(parked: number, limit?: number): Listing {
    return this.parkable.trial.listingAfter(this.fit(parked, limit).patches);
  }

  withoutUnused(): Listing {
    this.listingWithoutUnused ??= this.listing(this.unused);
    return this.listingWithoutUnused;
  }

  /** Makes a function that returns the listing without the unused skills, at any limit. */
  limitsWithoutUnused(): (limit: number) => Listing {
    const withBudget = this.parkable.trial.budgetsAfter(this.fit(this.unused).patches);
    return (limit) => {
      const budget = this.budget(limit);
      return budget ? withBudget(budget) : this.withoutUnused();
    };
  }

  /** Tells whether the agent has a budget setting, and follows the rules that we know for it. */
  canLimit(): boolean {
    return this.budget(LIMIT_STEP) !== undefined && !this.withoutUnused().changed;
  }

  private budget(limit: number | undefined): Patch | undefined {
    const { trial, project } = this.parkable;
    return limit === undefined || project ? undefined : budgetPatch(trial.context, trial.view, limit);
  }
}

function isRouter({ name }: Entry): boolean {
  return isRouterSkill(name);
}

/** A built-in skill comes last in the budget, and no setting can keep it alone, so it never counts. */
function cutsAny({ rows }: Listing, counts: (entry: Entry) => boolean): boolean {
  return rows.some(({ entry, reason }) => reason === "budget" && entry.scope !== "builtin" && counts(entry));
}

/** Finds by bisection the least number from 0 to `last` that passes. `last` is taken to pass. */
function firstThat(passes: (at: number) => boolean, last: number): number {
  let [low, high] = [0, last];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}
