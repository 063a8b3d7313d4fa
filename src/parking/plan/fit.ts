import type { Entry, Listing } from "../../agents/listing";
import type { Host } from "../../base/host";
import { DAY_MS } from "../../base/time";
import { isRouterSkill } from "../../setup/parked";
import { effectOf, listingAfter } from "./effects";
import type { Effect } from "./plan";
import { budgetPatch } from "./switches";
import { missingHistory, openView, stepsFor, switchableSkills, switchProblem, type UnusedCriteria } from "./unused";

export interface FitCriteria extends UnusedCriteria {
  /** The size to reach. Without it, the least that still describes every skill in use. */
  tokens?: number;
  hide?: boolean;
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
  effect: Effect;
  /** The least that the listing can cost, if that is more than the size asked for. */
  floor?: number;
  /** Why nothing can be done: no switch, or no history. */
  obstacle?: string;
  hint?: string;
}

/** A budget setting that saves less than this is not worth a line in the user's settings. */
const LEAST_SAVING = 100;
/** Limits are multiples of this, which keeps them readable and the search short. */
const LIMIT_STEP = 20;

/**
 * Returns what `park --fit` does in one agent. Each choice is tried on the agent's own rules, so the size is not a
 * guess.
 */
export async function fitListing(host: Host, criteria: FitCriteria): Promise<Fit> {
  const { context, view } = await openView(host, criteria);
  const { render, tokens, project } = criteria;
  const start = host.now() - criteria.days * DAY_MS;
  const obstacle =
    (await switchProblem(context, view, project)) ??
    (tokens === undefined ? missingHistory(host, view, criteria, start) : undefined);
  if (obstacle) return { entries: [], ...obstacle, effect: effectOf(view, render, []) };

  const lastUsed = (entry: Entry) => criteria.lastUsed(entry) ?? 0;
  const scopes = project ? ["user", "plugin", "project"] : ["user", "plugin"];
  const { pinned, skills } = switchableSkills(context, view, criteria, criteria.hide ? "hide" : "park");
  // The longest unused go first, and of those the ones that cost most.
  const queue = skills
    .filter(({ entry, sparedAs }) => !sparedAs && scopes.includes(entry.scope))
    .sort((a, b) => lastUsed(a.entry) - lastUsed(b.entry) || b.entry.description.length - a.entry.description.length);
  const unused = queue.filter(({ entry }) => lastUsed(entry) < start).length;

  const limitOf = (limit: number | undefined) =>
    limit === undefined || project ? undefined : budgetPatch(context, view, limit);
  const stepsOf = (parked: number, limit?: number) =>
    stepsFor(context, view, [...queue.slice(0, parked).map(({ patch }) => patch), limitOf(limit) ?? []].flat());
  const listingOf = (parked: number, limit?: number) => listingAfter(view, render, stepsOf(parked, limit));
  const outcome = (parked: number, limit?: number): Fit => ({
    entries: queue.slice(0, parked).map(({ entry }) => entry),
    limit,
    effect: effectOf(view, render, stepsOf(parked, limit)),
  });

  const withoutUnused = listingOf(unused);
  const canLimit = limitOf(LIMIT_STEP) !== undefined && !withoutUnused.changed;
  const isInUse = (entry: Entry) => lastUsed(entry) >= start || pinned.has(entry.realPath) || isRouter(entry);

  function least(): Fit {
    if (!canLimit) return outcome(unused);
    // A budget may count wide letters twice, and line breaks too.
    const steps = Math.ceil((3 * withoutUnused.uncutTokens) / LIMIT_STEP);
    const describesAll = (step: number) => !cutsAny(listingOf(unused, (step + 1) * LIMIT_STEP), isInUse);
    const limit = (firstThat(describesAll, steps) + 1) * LIMIT_STEP;
    const saves = listingOf(unused, limit).tokens <= withoutUnused.tokens - LEAST_SAVING;
    return outcome(unused, saves || criteria.hasLimit || cutsAny(withoutUnused, isInUse) ? limit : undefined);
  }
  if (tokens === undefined) return least();

  // The budget drops the descriptions of unused skills that have no switch, so it comes before parking a used one.
  const limit = canLimit && withoutUnused.tokens > tokens ? tokens : undefined;
  const smallest = listingOf(queue.length, limit);
  if (smallest.tokens > tokens) {
    const knowsUses = !missingHistory(host, view, criteria, start);
    return { ...(knowsUses ? least() : outcome(0)), floor: smallest.tokens };
  }
  const mustDescribe = [isInUse, isRouter].find((counts) => limit && !cutsAny(smallest, counts)) ?? (() => false);
  const isEnough = (parked: number) => {
    const listing = listingOf(parked, limit);
    return listing.tokens <= tokens && !cutsAny(listing, mustDescribe) && (!limit || parked >= unused);
  };
  return outcome(firstThat(isEnough, queue.length), limit);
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
