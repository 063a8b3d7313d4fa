import { basename, dirname } from "node:path";
import type { Entry } from "../../agents/listing";
import { blockedMove, canShelve, isTaken } from "../../edits/moves";
import { isConnection, isParking, isShelf, isSwitch, type Patch } from "../../setup/patch";
import { Setup } from "../../setup/setup";
import { keyOf } from "../apply/simulate";
import { hookCommand } from "../install/hook-command";
import type { Planner } from "./planner";
import { ownRouterSkill, routerPatch } from "./router-skill";
import type { AgentView } from "./view";
import { isWished, type Wanted, wantedSwitches, wishesShelved } from "./wanted";

/**
 * How much of the difference between the set-up and the files a plan takes on.
 * - `edited`: only what the command changed in the set-up, or asked for by name.
 * - `user`: everything but moving a folder to the shelf, and a `.skrt.json` that was never applied.
 * - `all`: everything.
 */
export type Extent = "edited" | "user" | "all";

/** Gathers the steps that make one agent's files match the set-up. Throws if one of those files does not parse. */
export async function reconcile(planner: Planner, view: AgentView, extent: Extent): Promise<Wanted["unmet"]> {
  const unmet = await reconcileSwitches(planner, view, extent);
  reconcileShelf(planner, view, extent);
  await reconcileConnection(planner, view, extent);
  return unmet;
}

/** Returns the skills that the set-up wants on the shelf, and that are still in the agent's folders. */
export function notYetShelved(planner: Planner, { profile, inventory }: AgentView): Entry[] {
  const shelved = new Set(planner.planned(profile).flatMap((patch) => (isShelf(patch) ? patch.name : [])));
  const names = new Set(planner.after.user.list(profile, "shelved").filter((name) => !shelved.has(name)));
  const isNamed = ({ name, alias = name, path }: Entry) =>
    [name, alias, basename(dirname(path))].some((each) => names.has(each));
  return inventory.entries.filter((entry) => entry.scope === "user" && entry.kind === "skill" && isNamed(entry));
}

async function reconcileSwitches(planner: Planner, view: AgentView, extent: Extent): Promise<Wanted["unmet"]> {
  const recorded = planner.recorded(view.profile).filter((patch) => isSwitchLike(patch));
  const isNewProject = !recorded.some((patch) => patch.fromProjectFile && patch.project === planner.project);
  const skipsProject = extent === "user" && isNewProject;
  const after = skipsProject ? { ...planner.after, project: new Setup("project") } : planner.after;
  const { patches: wanted, unmet } = await wantedSwitches(planner, view, after);
  const earlier = extent === "edited" ? (await wantedSwitches(planner, view, planner.before)).patches : wanted;
  const isDue = (patch: Patch) => extent !== "edited" || ("name" in patch && planner.isRequested(view, patch));

  const added = [...wanted].flatMap(([key, patch]) => (isDue(patch) || !earlier.has(key) ? patch : []));
  const replaced = new Set(added.map(subjectOf));
  for (const patch of recorded.filter((each) => !wanted.has(keyOf(each)))) {
    const isDropped =
      !isWished(planner, view, after, patch) && (isDue(patch) || isWished(planner, view, planner.before, patch));
    const wasWanted = earlier.has(keyOf(patch)) && !(patch.kind === "plugin" && isWished(planner, view, after, patch));
    if (isDropped || wasWanted || replaced.has(subjectOf(patch))) planner.remove(patch);
  }
  const known = new Set(recorded.map(keyOf));
  for (const [key, patch] of earlier) if (!wanted.has(key) && !known.has(key)) planner.removeUnrecorded(patch);
  for (const patch of added) planner.add(patch);
  return extent === "edited" ? [] : unmet;
}

function reconcileShelf(planner: Planner, { profile }: AgentView, extent: Extent): void {
  for (const patch of planner.recorded(profile).filter(isShelf)) {
    const moves = patch.changes.filter((change) => change.kind === "move");
    const isDeleted = moves.length > 0 && moves.every(({ from, to }) => !isTaken(from) && !isTaken(to));
    if (extent === "edited") {
      if (wishesShelved(planner.before.user, patch) && !wishesShelved(planner.after.user, patch)) planner.remove(patch);
    } else if (!wishesShelved(planner.after.user, patch) || isDeleted) planner.remove(patch);
    else if (extent === "all" || !moves.some(canShelve)) planner.add(patch);
  }
}

async function reconcileConnection(planner: Planner, view: AgentView, extent: Extent): Promise<void> {
  const { context, before, after } = planner;
  const { profile } = view;
  const recorded = planner.recorded(profile);
  const parking = planner.planned(profile).filter((patch) => isParking(patch) && !blockedMove(patch));
  if (after.user.connects(profile) || parking.length > 0) {
    const parksMore = planner.steps.some(
      ({ op, patch }) => op === "add" && isParking(patch) && patch.agents.includes(profile),
    );
    const needsConnection = parksMore || !before.user.connects(profile);
    if (extent === "edited" && !needsConnection) return;
    if (!before.user.connects(profile) || extent === "edited") after.user.add(profile, "connected", true);
    const patches = [routerPatch(context, view), hookPatch(planner, view)];
    // A router skill that is not wanted again has given its place to a skill of the user's.
    const keys = patches.map(keyOf);
    for (const patch of recorded) if (isConnection(patch) && !keys.includes(keyOf(patch))) planner.remove(patch);
    for (const patch of patches) planner.add(patch);
  } else if (extent !== "edited" && recorded.some(isConnection)) disconnect(planner, view);
}

/** Removes the hook and the router skill, also where the state has no record of them. */
export function disconnect(planner: Planner, view: AgentView): void {
  const { context } = planner;
  const recorded = planner.recorded(view.profile).filter(isConnection);
  for (const kind of ["hook", "router"]) for (const patch of recorded) if (patch.kind === kind) planner.remove(patch);
  const hasRouter = ownRouterSkill(context, view.control) !== undefined;
  if (hasRouter || planner.before.user.connects(view.profile)) planner.removeUnrecorded(hookPatch(planner, view));
  if (hasRouter) planner.removeUnrecorded(routerPatch(context, view));
  planner.deletes.push(...(view.control.skillCopies?.(context) ?? []));
}

function hookPatch({ context, host }: Planner, { agent, profile, control }: AgentView): Patch {
  return { kind: "hook", agents: [profile], changes: control.installHook(context, hookCommand(host, agent.id)) };
}

function isSwitchLike(patch: Patch): boolean {
  return isSwitch(patch) || "unlisted" in patch || patch.kind === "budget";
}

/**
 * Returns the same key for two patches of which one takes the other's place, as when a parked skill is hidden or has
 * moved.
 */
function subjectOf(patch: Patch): string {
  return `${"name" in patch ? patch.name : patch.kind} ${patch.project}`;
}
