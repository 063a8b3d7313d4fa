import { join } from "node:path";
import { chooseAgents } from "../agents";
import type { Agent } from "../agents/agent";
import { newContext } from "../agents/context";
import { groupBy } from "../base/collections";
import { messageOf, UserError } from "../base/errors";
import { type Host, shortPath } from "../base/host";
import { truncatedList } from "../base/text";
import { type Catalog, freshCatalog } from "../catalog/catalog";
import { agentIdsOf, isConnection, isParking, isShelf, isSwitch, type Patch } from "../setup/patch";
import { shelfPath } from "../setup/state";
import { readConfig } from "../store/config";
import { simulate } from "./apply/simulate";
import { hookCommand } from "./install/hook-command";
import { copyProblem } from "./install/manifest";
import { blockedMoveText } from "./plan/notes";
import type { Step } from "./plan/plan";
import { Planner } from "./plan/planner";
import { notYetShelved, reconcile } from "./plan/reconcile";
import { routerIsOff } from "./plan/router-skill";
import { findUnclaimed, hasLostRecords, unclaimedNote } from "./plan/unclaimed";
import type { AgentView } from "./plan/view";

/** A difference between the set-up and the files. */
export interface Drift {
  kind:
    | ("hook" | "router" | "launcher" | "approval")
    | ("missing" | "leftover" | "unmet" | "shelf" | "unclaimed" | "unrouted" | "unreadable");
  /** A whole sentence. */
  message: string;
  /** The command that fixes it. It is absent when only the user can. */
  command?: string;
  /** Whether parked skills have lost a way of being loaded. */
  strands: boolean;
}

export interface SetupComparison {
  connected: boolean;
  parked: number;
  drift: Drift[];
}

/** Drift is what `skrt apply` would change, together with what it cannot change. */
export async function compareWithSetup(
  host: Host,
  ids: readonly string[],
  given: Catalog | undefined,
): Promise<Map<Agent, SetupComparison>> {
  const catalog = given ?? freshCatalog(host, readConfig(host));
  const inventory = async (id: string) => (await import("../catalog/build-catalog")).takeInventory(host, id);
  const unreadable = (error: unknown): Drift => {
    if (!(error instanceof UserError)) throw error;
    return { kind: "unreadable", message: messageOf(error), strands: true };
  };
  const comparisons = new Map<Agent, SetupComparison>();
  let planner: Planner;
  try {
    planner = new Planner(host, catalog ?? { skills: () => [], settingsFiles: () => [], inventory });
  } catch (error) {
    const [agent] = chooseAgents(newContext(host), ids);
    return agent ? comparisons.set(agent, { connected: false, parked: 0, drift: [unreadable(error)] }) : comparisons;
  }
  for (const view of await planner.known(ids)) {
    const recorded = planner.recorded(view.profile);
    const comparison = await compare(planner, view, catalog !== undefined).catch((error) => ({
      connected: recorded.some(isConnection),
      parked: recorded.filter(isParking).length,
      drift: [unreadable(error)],
    }));
    // Problems that concern no agent in particular are reported once, with the first agent.
    if (comparisons.size === 0) {
      if (planner.projectError) comparison.drift.push({ ...unreadable(planner.projectError), strands: false });
      comparison.drift.push(...forgottenOnShelf(planner));
    }
    comparisons.set(view.agent, comparison);
  }
  return comparisons;
}

async function compare(planner: Planner, view: AgentView, knowsSkills: boolean): Promise<SetupComparison> {
  const { profile, agent } = view;
  const unmet = await reconcile(planner, view, "all");
  const wanted = planner.steps.filter(({ patch }) => patch.kind !== "wish" && patch.agents.includes(profile));
  // Agents may share a router skill or a moved folder, but no switch.
  const patches = planner.state.patches.filter((patch) => !isSwitch(patch) || agentIdsOf(patch).includes(agent.id));
  const { steps, after } = await simulate({ ...planner.state, patches }, wanted);
  const { missing, leftover } = differingSkills(planner, view, steps);
  const parked = after.patches.filter(
    (patch) => patch.agents.includes(profile) && isParking(patch) && "name" in patch && !missing.has(patch.name),
  );
  const recorded = planner.recorded(profile);
  const hasHook = wanted.some(({ patch }) => patch.kind === "hook") && !connectionProblem(planner.host, steps, "hook");
  const connected = recorded.some(isConnection) || hasHook;
  const drift = await connectionDrift(planner, view, steps, {
    connected,
    strands: parked.length > 0 || recorded.some(isParking),
  });

  const command = `skrt apply --agent ${agent.id}`;
  const add = (
    kind: Drift["kind"],
    names: Iterable<string>,
    word: (list: string) => string,
    more: Partial<Drift> = {},
  ) => {
    const list = truncatedList([...names]);
    if (list) drift.push({ kind, message: word(list), strands: false, ...more });
  };
  add("missing", missing, (list) => `In the set-up, but not applied here: ${list}.`, { command });
  add("leftover", leftover, (list) => `No longer in the set-up, but still applied: ${list}.`, { command });
  for (const [reason, alike] of groupBy(unmet, ({ reason }) => [reason])) {
    const names = alike.map(({ name }) => name);
    add("unmet", names, (list) => `The set-up cannot be applied to ${list}, because ${reason}.`);
  }
  for (const message of recorded.flatMap((patch) => blockedMoveText(planner.host, patch) ?? []))
    drift.push({ kind: "shelf", message, strands: false });
  const unclaimed = (await findUnclaimed(planner, view)).map(({ name }) => name);
  add("unclaimed", unclaimed, () => unclaimedNote(view, unclaimed).text, { strands: true });
  const unrouted = knowsSkills ? unroutedSkills(planner, view, parked) : [];
  const advice = "Unpark them, or stop excluding their folder.";
  add("unrouted", unrouted, (list) => `Parked, but no longer routed: ${list}. ${advice}`, { strands: true });
  return { connected, parked: parked.length, drift };
}

async function connectionDrift(
  planner: Planner,
  view: AgentView,
  steps: readonly Step[],
  { connected, strands }: { connected: boolean; strands: boolean },
): Promise<Drift[]> {
  const { host, context } = planner;
  const { id, title } = view.agent;
  const command = `skrt connect --agent ${id}`;
  if (hasLostRecords(planner, view)) {
    const message = "It was connected, but the record in ~/.skrt is gone. Connect it again, or disconnect it.";
    return [{ kind: "launcher", message, command, strands: false }];
  }
  if (!connected) {
    const message = "The set-up connects it, but it has no hook on this machine.";
    return planner.before.user.connects(view.profile) ? [{ kind: "hook", message, command, strands }] : [];
  }
  if (steps.some(({ op, patch }) => op === "remove" && patch.kind === "hook")) {
    const message = "It is still connected, but no longer in the set-up.";
    return [{ kind: "hook", message, command: `skrt apply --agent ${id}`, strands: false }];
  }
  const drift: Drift[] = [];
  const [hook, router] = [connectionProblem(host, steps, "hook"), connectionProblem(host, steps, "router")];
  if (hook)
    drift.push({
      kind: "hook",
      message: `The hook ${hook} ${hook === MISSING ? "from" : "in"} ${title}'s settings.`,
      command,
      strands,
    });
  if (router) drift.push({ kind: "router", message: `The router skill ${router}.`, command, strands });
  if (routerIsOff(context, view))
    drift.push({ kind: "router", message: `The router skill is switched off: switch it on in ${title}.`, strands });
  const fault = copyProblem(host);
  if (fault) drift.push({ kind: "launcher", message: fault.message, command, strands: strands && fault.broken });
  const { control } = view;
  const obstacle =
    control.skippedSettings?.(context) ||
    (await control.hooksOff?.(context)) ||
    (!hook && (await control.hookObstacle?.(context, hookCommand(host, id))));
  if (obstacle) drift.push({ kind: "approval", message: obstacle, strands });
  return drift;
}

/** Names the parked skills that routing does not find, as when the config excludes their folder. */
function unroutedSkills(planner: Planner, { agent, inventory }: AgentView, parked: readonly Patch[]): string[] {
  const routed = new Set(planner.skills.map(({ realPath }) => realPath));
  const isParked = planner.parked.in(agent.id);
  return [
    ...inventory.entries.filter((entry) => entry.kind === "skill" && entry.path && isParked(entry)),
    ...parked.filter(isShelf).map(({ name, path }) => ({ name, realPath: planner.context.reader.realPath(path) })),
  ].flatMap(({ name, realPath }) => (routed.has(realPath) ? [] : name));
}

/** Finds what lies on the shelf although the state has no record of it, as after the state was deleted. */
function forgottenOnShelf({ host, context: { reader }, state }: Planner): Drift[] {
  const recorded = new Set(
    state.patches.flatMap(({ changes }) => changes.map((change) => change.kind === "move" && change.to)),
  );
  const below = (folder: string) =>
    reader.list(folder).flatMap(({ name }) => (name.startsWith(".") ? [] : join(folder, name)));
  const forgotten = below(shelfPath(host))
    .flatMap(below)
    .filter((path) => !recorded.has(path));
  const list = truncatedList(forgotten.map((path) => shortPath(host, path)));
  const message = `On the shelf, with no record of where they came from: ${list}. Move them back by hand.`;
  return list ? [{ kind: "shelf", message, strands: true }] : [];
}

const MISSING = "is missing";

/** Says what is wrong with the hook or the router skill. An older wording of it that still works here is no problem. */
function connectionProblem(host: Host, steps: readonly Step[], kind: "hook" | "router"): string | undefined {
  const [change] = steps.flatMap(({ op, patch, changes }) => (op === "add" && patch.kind === kind ? changes : []));
  if (!change || change.kind === "move") return undefined;
  if (kind === "router" && change.kind !== "file") return "cannot run without asking for permission";
  if (change.earlier === undefined) return MISSING;
  const stillWorks =
    host.platform !== "win32" && [host.home, "~"].some((home) => change.earlier?.includes(`${home}/.skrt/`));
  return stillWorks ? undefined : "is out of date";
}

/**
 * Names what the set-up asks for and the files lack, and the reverse. A switch that is only written differently is
 * neither.
 */
function differingSkills(
  planner: Planner,
  view: AgentView,
  steps: readonly Step[],
): { missing: Set<string>; leftover: Set<string> } {
  const isParked = planner.parked.in(view.agent.id);
  const entries = groupBy(view.inventory.entries, ({ name }) => [name]);
  const nameOf = ({ patch }: Step) => ("name" in patch ? patch.name : "the size of the listing");
  const relevant = steps.filter(({ patch }) => "name" in patch || patch.kind === "budget");
  const added = relevant.filter(({ op }) => op === "add");
  const removed = relevant.filter(({ op }) => op === "remove");
  const [addedNames, removedNames] = [new Set(added.map(nameOf)), new Set(removed.map(nameOf))];

  const isMissing = (step: Step) => {
    const { patch, changes } = step;
    const namesakes = entries.get(nameOf(step)) ?? [];
    // A project's switch that came with its files counts as the user's own until a plan takes it over.
    if (changes.length === 0) return patch.fromProjectFile && isParking(patch) && !namesakes.some(isParked);
    if (!isSwitch(patch) || !removedNames.has(patch.name)) return true;
    const entry = namesakes.find(({ realPath }) => realPath === patch.path);
    return entry && (entry.disabledBy !== "switch" || entry.setting !== patch.setting);
  };
  return {
    missing: new Set([...added.filter(isMissing).map(nameOf), ...notYetShelved(planner, view).map(({ name }) => name)]),
    leftover: new Set(
      removed
        .filter(({ changes }) => changes.length > 0)
        .map(nameOf)
        .filter((name) => !addedNames.has(name)),
    ),
  };
}
