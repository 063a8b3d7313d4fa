import { dirname } from "node:path";
import { chooseAgents } from "../../agents";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath } from "../../base/host";
import { agentsOf, type Claim, isParking, type PlanRequest } from "./plan";
import type { Planner } from "./planner";
import type { AgentView } from "./router-skill";
import { ownRouterSkill } from "./router-skill";

export async function planUnpark(planner: Planner, request: Extract<PlanRequest, { action: "unpark" }>): Promise<void> {
  const { names = [], plugins = [], all } = request;
  if (names.length === 0 && plugins.length === 0 && !all)
    throw new UserError("Say what to unpark: names, --plugin ID or --all.");
  const claims = await claimsOf(planner, request.agents);
  if (all) {
    for (const claim of claims.filter(isParking)) planner.remove(claim);
    if (planner.steps.length === 0) planner.notes.add("Nothing is parked.");
    return;
  }
  const views = await planner.chosen(request.agents);
  const onRecord = groupBy(claims, (claim) => spellingsOf(planner, claim));
  const unpark = (typed: string, fitting: Claim[]) => {
    // Where it is parked nowhere, a named skill comes back from our own `disable`.
    const parked = fitting.filter(isParking);
    for (const claim of parked.length > 0 ? parked : fitting) planner.remove(claim);
    if (fitting.length === 0)
      planner.notes.add(`Nothing changes for ${typed}, because skrt has not parked it on its own.`);
  };
  for (const typed of names) unpark(typed, skillClaims(planner, views, onRecord, typed));
  for (const typed of plugins) {
    const whole = onRecord.get(typed)?.filter(({ kind }) => kind === "plugin") ?? [];
    const singly = views.flatMap(({ agent, inventory }) =>
      inventory.entries
        .filter(({ plugin }) => plugin && pluginSpellings(plugin).includes(typed))
        .flatMap((entry) => planner.claimsOn(agent.id, entry)),
    );
    unpark(typed, [...whole, ...singly.filter(isParking)]);
  }
}

/** An agent's parked skills come back in the same plan, as they would have no way back without it. */
export async function planDisconnect(planner: Planner, agents: string[] | undefined): Promise<void> {
  const claims = await claimsOf(planner, agents);
  for (const claim of claims.filter(isParking)) planner.remove(claim);
  for (const kind of ["hook", "router"]) for (const claim of claims) if (claim.kind === kind) planner.remove(claim);
  const recorded = new Set(
    planner.state.claims.flatMap(({ changes }) => changes.map((change) => "file" in change && change.file)),
  );
  for (const agent of chooseAgents(planner.context, agents)) {
    const file = ownRouterSkill(planner.context, await agent.control());
    if (file && !recorded.has(file)) planner.disconnectUnrecorded(await planner.view(agent));
  }
  if (planner.steps.length === 0) planner.notes.add("Nothing is connected.");
}

/** With no agent named, those of every agent: also one whose folder has gone since. */
async function claimsOf(planner: Planner, ids: string[] = []): Promise<Claim[]> {
  if (ids.length > 0) await planner.chosen(ids);
  return planner.state.claims.filter((claim) =>
    agentsOf(claim).some((agent) => ids.length === 0 || ids.includes(agent)),
  );
}

/** The record counts as well as the catalog: the skill may have been deleted, or have left the path that the user knows. */
function skillClaims(
  planner: Planner,
  views: readonly AgentView[],
  onRecord: Map<string, Claim[]>,
  typed: string,
): Claim[] {
  const recorded = onRecord.get(typed) ?? onRecord.get(expandPath(planner.host, typed)) ?? [];
  try {
    const skills = planner.resolve(typed, views);
    const switched = views.flatMap((view) =>
      planner.entriesOf(view, skills).flatMap((entry) => planner.claimsOn(view.agent.id, entry)),
    );
    return [...recorded, ...switched, ...skills.flatMap(({ realPath }) => onRecord.get(realPath) ?? [])];
  } catch (error) {
    if (recorded.length === 0) throw error;
    return recorded;
  }
}

/** The names and paths by which a user may mean this claim. */
function spellingsOf({ context }: Planner, claim: Claim): string[] {
  if (claim.kind === "plugin") return pluginSpellings(claim.id);
  if (!("path" in claim)) return [];
  const former = "entries" in claim ? claim.entries.map(({ entry }) => entry) : [];
  const spellings = [claim, ...former].flatMap(({ name, path }) => [name, path, dirname(path)]);
  return "entries" in claim ? [...spellings, context.reader.realPath(claim.path)] : spellings;
}

function pluginSpellings(id: string): string[] {
  return [id, id.replace(/@.*/, "")];
}
