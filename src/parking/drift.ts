import { chooseAgents } from "../agents";
import type { Agent } from "../agents/agent";
import { groupBy } from "../base/collections";
import { messageOf, UserError } from "../base/errors";
import type { Host } from "../base/host";
import { someOf } from "../base/text";
import { Reader } from "../cache/reader";
import { type Catalog, freshCatalog } from "../catalog/catalog";
import { isConnection, isParking, isShelf, isSwitch } from "../setup/patch";
import { readConfig } from "../store/config";
import { rehearse } from "./apply/rehearsal";
import { hookCommand } from "./install/hook-command";
import { copyProblem } from "./install/manifest";
import { blockedMoveText } from "./plan/notes";
import type { Step } from "./plan/plan";
import { Planner } from "./plan/planner";
import { notYetShelved, reconcile } from "./plan/reconcile";
import { type AgentView, routerIsOff } from "./plan/router-skill";
import { findUnclaimed, hasLostRecords, unclaimedNote } from "./plan/unclaimed";

/** A difference between the set-up and the files. */
export interface Drift {
  kind:
    | ("hook" | "router" | "launcher" | "approval")
    | ("missing" | "leftover" | "unmet" | "shelf" | "unclaimed" | "unrouted" | "unreadable");
  /** A whole sentence. */
  message: string;
  /** The command that mends it. Absent when only the user can. */
  command?: string;
  /** Parked skills have lost a way back. */
  strands: boolean;
}

export interface Comparison {
  connected: boolean;
  parked: number;
  drift: Drift[];
}

/** Drift is what `skrt apply` would change, together with what it cannot change. */
export async function compareWithSetup(
  host: Host,
  ids: readonly string[],
  given: Catalog | undefined,
): Promise<Map<Agent, Comparison>> {
  const catalog = given ?? freshCatalog(host, readConfig(host));
  const inventory = async (id: string) => (await import("../catalog/build-catalog")).takeInventory(host, id);
  const unreadable = (error: unknown): Drift => {
    if (!(error instanceof UserError)) throw error;
    return { kind: "unreadable", message: messageOf(error), strands: true };
  };
  const comparisons = new Map<Agent, Comparison>();
  let planner: Planner;
  try {
    planner = new Planner(host, catalog ?? { skills: () => [], settingsFiles: () => [], inventory });
  } catch (error) {
    const [agent] = chooseAgents({ host, reader: new Reader(host.env) }, ids);
    return agent ? comparisons.set(agent, { connected: false, parked: 0, drift: [unreadable(error)] }) : comparisons;
  }
  for (const view of await planner.known(ids)) {
    const recorded = planner.recorded(view.profile);
    const comparison = await compare(planner, view, catalog !== undefined).catch((error) => ({
      connected: recorded.some(isConnection),
      parked: recorded.filter(isParking).length,
      drift: [unreadable(error)],
    }));
    if (planner.projectError && comparisons.size === 0)
      comparison.drift.push({ ...unreadable(planner.projectError), strands: false });
    comparisons.set(view.agent, comparison);
  }
  return comparisons;
}

async function compare(planner: Planner, view: AgentView, knowsSkills: boolean): Promise<Comparison> {
  const { host, context } = planner;
  const { agent, profile, control, inventory } = view;
  const unmet = await reconcile(planner, view, "all");
  const wanted = planner.steps.filter(({ patch }) => patch.kind !== "wish" && patch.agents.includes(profile));
  const { steps, after } = await rehearse(planner.state, wanted);
  const parked = after.patches.filter((patch) => patch.agents.includes(profile) && isParking(patch) && "name" in patch);
  const { missing, leftover } = differingSkills(planner, view, steps);
  const command = `skrt apply --agent ${agent.id}`;
  const strands = parked.length > 0;
  const drift: Drift[] = [];

  const isWanted = wanted.some(({ op, patch }) => op === "add" && patch.kind === "hook");
  const connect = `skrt connect --agent ${agent.id}`;
  const mend = { command: isWanted ? connect : command, strands };
  const hook = connectionProblem(host, steps, "hook");
  const router = connectionProblem(host, steps, "router");
  if (hook) drift.push({ kind: "hook", message: `The hook in ${agent.title}'s settings ${hook}.`, ...mend });
  if (router) drift.push({ kind: "router", message: `The router skill ${router}.`, ...mend });
  if (isWanted) {
    const message = `The router skill is switched off: switch it on in ${agent.title}.`;
    if (routerIsOff(context, view)) drift.push({ kind: "router", message, strands });
    const fault = copyProblem(host);
    if (fault)
      drift.push({ kind: "launcher", message: fault.message, command: connect, strands: strands && fault.broken });
    const obstacle = hook ? undefined : await control.hookObstacle?.(context, hookCommand(host, agent.id));
    if (obstacle) drift.push({ kind: "approval", message: obstacle, strands });
  } else if (hasLostRecords(planner, view)) {
    const message = "It was connected, but the record in ~/.skrt is gone. Connect it again, or disconnect it.";
    drift.push({ kind: "launcher", message, command: connect, strands: false });
  }

  if (missing.length > 0)
    drift.push({
      kind: "missing",
      message: `In the set-up, but not applied here: ${someOf(missing)}.`,
      command,
      strands: false,
    });
  if (leftover.length > 0)
    drift.push({
      kind: "leftover",
      message: `No longer in the set-up, but still applied: ${someOf(leftover)}.`,
      command,
      strands: false,
    });
  for (const [reason, alike] of groupBy(unmet, ({ reason }) => [reason])) {
    const message = `The set-up cannot be applied to ${someOf(alike.map(({ name }) => name))}, because ${reason}.`;
    drift.push({ kind: "unmet", message, strands: false });
  }
  for (const message of planner.recorded(profile).flatMap((patch) => blockedMoveText(host, patch) ?? []))
    drift.push({ kind: "shelf", message, strands: false });
  const unclaimed = (await findUnclaimed(planner, view)).map(({ name }) => name);
  if (unclaimed.length > 0)
    drift.push({ kind: "unclaimed", message: unclaimedNote(view, unclaimed).text, strands: true });

  const routed = new Set(planner.skills.map(({ realPath }) => realPath));
  const isParked = planner.parked.in(agent.id);
  const unrouted = [
    ...inventory.entries.filter((entry) => entry.kind === "skill" && entry.path && isParked(entry)),
    ...parked.filter(isShelf).map(({ name, path }) => ({ name, realPath: context.reader.realPath(path) })),
  ].flatMap(({ name, realPath }) => (routed.has(realPath) || missing.includes(name) ? [] : name));
  if (knowsSkills && unrouted.length > 0) {
    const message = `Parked, but no longer routed: ${someOf(unrouted)}. Unpark them, or stop excluding their folder.`;
    drift.push({ kind: "unrouted", message, strands: true });
  }

  const connected = planner.recorded(profile).some(isConnection) || (isWanted && !hook);
  const notApplied = new Set(missing);
  return { connected, parked: parked.filter((patch) => "name" in patch && !notApplied.has(patch.name)).length, drift };
}

/** Says what is wrong with the hook or the router skill. An older wording of it that still works here is no problem. */
function connectionProblem(host: Host, steps: readonly Step[], kind: "hook" | "router"): string | undefined {
  const step = steps.find(({ patch, changes }) => patch.kind === kind && changes.length > 0);
  const [change] = step?.changes ?? [];
  if (!step || !change || change.kind === "move") return undefined;
  if (step.op === "remove") return "is no longer in the set-up";
  if (change.earlier === undefined) return "is missing";
  const stillWorks =
    host.platform !== "win32" && [host.home, "~"].some((home) => change.earlier?.includes(`${home}/.skrt/`));
  return stillWorks ? undefined : "is out of date";
}

/** Names what the set-up asks for and the files lack, and the reverse. A switch that is only spelled anew is neither. */
function differingSkills(
  planner: Planner,
  view: AgentView,
  steps: readonly Step[],
): { missing: string[]; leftover: string[] } {
  const isParked = planner.parked.in(view.agent.id);
  const entries = groupBy(view.inventory.entries, ({ name }) => [name]);
  const named = steps.flatMap((step) => {
    if (step.patch.kind === "budget") return { ...step, name: "the size of the listing" };
    return "name" in step.patch ? { ...step, name: step.patch.name } : [];
  });
  const [added, removed] = ["add", "remove"].map((op) => named.filter((step) => step.op === op));
  const [addedNames, removedNames] = [added, removed].map((list) => new Set(list?.map(({ name }) => name)));
  const missing = added?.filter(({ name, patch, changes }) => {
    // A project's switch that came with its files counts as the user's own until a plan takes it over.
    if (changes.length === 0) return patch.fromProjectFile && isParking(patch) && !entries.get(name)?.some(isParked);
    if (!isSwitch(patch) || !removedNames?.has(name)) return true;
    return entries
      .get(name)
      ?.some(
        ({ realPath, disabledBy, setting }) =>
          realPath === patch.path && (disabledBy !== "switch" || setting !== patch.setting),
      );
  });
  const leftover = removed?.filter(({ name, changes }) => changes.length > 0 && !addedNames?.has(name));
  const names = (list: readonly { name: string }[] = []) => [...new Set(list.map(({ name }) => name))];
  return { missing: names([...(missing ?? []), ...notYetShelved(planner, view)]), leftover: names(leftover) };
}
