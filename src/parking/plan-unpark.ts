import { dirname } from "node:path";
import { UserError } from "../store/errors";
import { expandPath } from "../store/host";
import { agentsOf, type Claim, isParking, type PlanRequest } from "./plan";
import { entriesOf, type Planner } from "./planner";

export async function planUnpark(planner: Planner, request: Extract<PlanRequest, { action: "unpark" }>): Promise<void> {
  const { names = [], plugins = [], all } = request;
  if (names.length === 0 && plugins.length === 0 && !all)
    throw new UserError("Say what to unpark: names, --plugin ID or --all.");
  const claims = await claimsOf(planner, request.agents);
  for (const claim of all ? claims.filter(isParking) : []) planner.remove(claim);
  if (all && planner.steps.length === 0) planner.notes.add("Nothing is parked.");
  for (const typed of [...names, ...plugins]) {
    const isPlugin = plugins.includes(typed);
    const ofPlugin = await pluginClaims(planner, claims, typed, request.agents);
    const fitting =
      isPlugin || (ofPlugin.length > 0 && typed.includes("@"))
        ? ofPlugin
        : await skillClaims(planner, claims, typed, request.agents, ofPlugin);
    for (const claim of fitting) planner.remove(claim);
    if (fitting.length === 0) planner.notes.add(`Nothing changes for ${typed}, because skrt has not parked it singly.`);
  }
}

/** An agent's parked skills come back in the same plan, as they would have no way back without it. */
export async function planDisconnect(planner: Planner, agents: string[] | undefined): Promise<void> {
  const claims = await claimsOf(planner, agents);
  for (const claim of claims.filter(isParking)) planner.remove(claim);
  for (const kind of ["hook", "router"]) for (const claim of claims) if (claim.kind === kind) planner.remove(claim);
  if (planner.steps.length === 0) planner.notes.add("Nothing is connected.");
}

/** With no agent named, those of every agent: also one whose folder has gone since. */
async function claimsOf(planner: Planner, ids: string[] = []): Promise<Claim[]> {
  if (ids.length > 0) await planner.chosen(ids);
  return planner.state.claims.filter((claim) =>
    agentsOf(claim).some((agent) => ids.length === 0 || ids.includes(agent)),
  );
}

async function pluginClaims(
  planner: Planner,
  claims: readonly Claim[],
  typed: string,
  ids: string[] | undefined,
): Promise<Claim[]> {
  const isMeant = (id: string | undefined) => id === typed || id?.split("@")[0] === typed;
  const singly = (await planner.chosen(ids)).flatMap(({ agent, inventory }) =>
    inventory.entries.filter(({ plugin }) => isMeant(plugin)).flatMap((entry) => planner.claimsOn(agent.id, entry)),
  );
  return [...claims.filter((claim) => claim.kind === "plugin" && isMeant(claim.id)), ...singly.filter(isParking)];
}

/** A named skill also comes back from our own `disable`. */
async function skillClaims(
  planner: Planner,
  claims: readonly Claim[],
  typed: string,
  ids: string[] | undefined,
  ofPlugin: Claim[],
): Promise<Claim[]> {
  // The record comes first, because the skill may have been deleted, or have left the path that the user knows.
  const path = expandPath(planner.host, typed);
  const isAt = (file: string) => file === path || dirname(file) === path;
  const recorded = claims.filter(
    (claim) =>
      "name" in claim &&
      (claim.name === typed ||
        isAt(claim.path) ||
        ("entries" in claim && claim.entries.some(({ entry }) => entry.name === typed || isAt(entry.path)))),
  );
  if (recorded.length === 0 && ofPlugin.length > 0) return ofPlugin;
  const views = await planner.chosen(ids);
  try {
    const skills = planner.resolve(typed, views);
    const switched = views.flatMap((view) =>
      entriesOf(view, skills).flatMap((entry) => planner.claimsOn(view.agent.id, entry)),
    );
    const shelved = claims.filter(
      (claim) =>
        "entries" in claim && skills.some(({ realPath }) => realPath === planner.context.reader.realPath(claim.path)),
    );
    return [...recorded, ...switched, ...shelved];
  } catch (error) {
    if (recorded.length === 0) throw error;
    return recorded;
  }
}
