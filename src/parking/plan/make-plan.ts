import { randomUUID } from "node:crypto";
import { delimiter, join } from "node:path";
import { AGENTS, agentById } from "../../agents";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath, type Host, shortPath, skrtPath } from "../../base/host";
import { truncatedList } from "../../base/text";
import { openCatalog } from "../../catalog/catalog";
import { runsLauncher } from "../../edits/change";
import { isTaken } from "../../edits/moves";
import { agentIdOf, agentIdsOf } from "../../setup/patch";
import { readConfig } from "../../store/config";
import { assertAllEditable } from "../apply/apply";
import { lastRecord } from "../apply/journal";
import { inverse, simulate } from "../apply/simulate";
import { copyChange, needsCopy } from "../install/installed-copy";
import { forwarder } from "../install/launcher";
import { titleOf } from "./describe";
import { effectsOf } from "./effects";
import { planMove } from "./move";
import { addNotes, blockedHooks, blockedMoves } from "./notes";
import { exceptUsersOwnSwitches, wishToPark } from "./park";
import type { Plan, PlanRequest, Step } from "./plan";
import { Planner, type Setups } from "./planner";
import { type Extent, notYetShelved, reconcile } from "./reconcile";
import { rememberUnclaimed, unclaimedNote } from "./unclaimed";
import { wishToDisconnect, wishToUnpark } from "./unpark";
import type { AgentView } from "./view";
import { migrationSteps } from "./wishes";

/**
 * This changes nothing on disk. A command edits the set-up in memory, and `reconcile` works out what the files then
 * need.
 */
export async function makePlan(host: Host, request: PlanRequest): Promise<Plan> {
  const { action } = request;
  const planner = new Planner(host, await openCatalog(host, readConfig(host)));
  const undone = action === "undo" ? lastRecord(planner.context) : undefined;
  if (action === "undo" && request.id && request.id !== undone?.id)
    throw new UserError("That change is no longer the last one, so it cannot be undone alone.");
  await gather(planner, request);
  await leaveOutSkippedSettings(planner);

  const wanted = undone ? inverse(undone.steps) : planner.steps;
  const outcome = await (undone ? dryRun(planner, wanted) : dryRunByAgent(planner, wanted));
  const hasNoEffect = outcome.steps.every(({ permanent }) => permanent);
  const steps = hasNoEffect && action !== "apply" && action !== "connect" ? [] : outcome.steps;
  const failures = [
    ...[...planner.failures].map(([id, { message }]) => `${agentById(id).title} is left out: ${message}`),
    ...blockedMoves(host, wanted),
    ...planner.shortfalls,
    ...(undone
      ? []
      : await blockedHooks(planner, action === "connect" || action === "apply" || !hasNoEffect ? wanted : [])),
  ];
  const effects = await effectsOf(planner, steps);
  await addNotes(planner, steps, effects);
  if (hasNoEffect && failures.length === 0 && !undone) noteNothingToDo(planner, request);
  return {
    id: randomUUID(),
    action,
    request,
    title: undone ? `Undo: ${undone.title}` : titleOf(action, steps),
    steps,
    copy: copyChange(host, needsCopy(outcome.after.patches)),
    deletes: planner.deletes,
    effects,
    notes: [...failures.map((text) => ({ text })), ...planner.notes],
    failures,
    undoes: undone?.id,
  };
}

async function gather(planner: Planner, request: PlanRequest): Promise<void> {
  switch (request.action) {
    case "park":
    case "disable":
      await wishToPark(planner, request);
      return reconcileEdits(planner, request.agents);
    case "unpark":
      await wishToUnpark(planner, request);
      return reconcileEdits(planner, request.agents);
    case "disconnect":
      await wishToDisconnect(planner, request.agents);
      return reconcileEdits(planner, request.agents);
    case "connect": {
      const views = await planner.chosen(request.agents);
      const { user } = planner.after;
      for (const { profile } of views) if (!user.connects(profile)) user.add(profile, "connected", true);
      return reconcileAll(planner, views, "user");
    }
    case "apply": {
      if (planner.projectError) throw planner.projectError;
      const views = await planner.known(request.agents);
      noteUnusedWishes(planner, views);
      return reconcileAll(planner, views, "all");
    }
    case "install-command":
      return planCommand(planner, request.folder);
    case "undo":
      return;
  }
}

/** An edit affects the agents that were named, those that share a moved skill with them, and those that follow them. */
async function reconcileEdits(planner: Planner, ids: string[] | undefined): Promise<void> {
  const chosen = await planner.known(ids);
  const edited = new Set(planner.steps.flatMap(({ patch }) => patch.agents));
  const follows = ({ profile }: AgentView) => edited.has(String(planner.after.user.get(profile, "follows")));
  const reached = (await planner.known()).filter((view) => edited.has(view.profile) || follows(view));
  for (const view of new Set([...chosen, ...reached])) {
    exceptUsersOwnSwitches(planner, view);
    await reconcileAgent(planner, view, "edited");
  }
}

async function reconcileAll(planner: Planner, views: readonly AgentView[], extent: Extent): Promise<void> {
  const movers = views.filter((view) => extent === "all" && notYetShelved(planner, view).length > 0);
  const files = new Set(movers.flatMap((view) => notYetShelved(planner, view).map(({ realPath }) => realPath)));
  if (files.size > 0)
    await planMove(
      planner,
      movers,
      planner.skills.filter(({ realPath }) => files.has(realPath)),
    );
  for (const view of views) await reconcileAgent(planner, view, extent);
  // A move takes a skill from every agent that read it, so each of them needs the hook and the router skill.
  const moved = new Set(planner.steps.flatMap(({ patch }) => patch.agents));
  for (const view of await planner.known())
    if (moved.has(view.profile) && !views.includes(view)) await reconcileAgent(planner, view, "edited");
}

async function reconcileAgent(planner: Planner, view: AgentView, extent: Extent): Promise<void> {
  await planner.attempt(view.agent.id, async () => {
    for (const { name, reason } of await reconcile(planner, view, extent))
      planner.noteRefusal(view, name, { refusal: reason });
    const unclaimed = await rememberUnclaimed(planner, view);
    const connects = ({ user }: Setups) => user.connects(view.profile);
    const isNewlyConnected = connects(planner.after) && (extent !== "edited" || !connects(planner.before));
    const note = unclaimedNote(view, unclaimed);
    if (unclaimed.length > 0 && isNewlyConnected) planner.note(note.text, note);
  });
}

/** Nothing that is added to a file has any effect while the agent skips that file. Taking our keys out of it is fine. */
async function leaveOutSkippedSettings(planner: Planner): Promise<void> {
  const additions = planner.steps.filter(({ op, patch }) => op === "add" && patch.kind !== "wish");
  for (const id of new Set(additions.flatMap(({ patch }) => agentIdsOf(patch)))) {
    const problem = (await agentById(id).control()).skippedSettings?.(planner.context);
    if (problem) planner.failures.set(id, new UserError(problem));
  }
}

function planCommand(planner: Planner, typed: string | undefined): void {
  const { host, context } = planner;
  const usual = host.platform === "win32" ? "~/AppData/Local/Microsoft/WindowsApps" : "~/.local/bin";
  const folder = expandPath(host, typed ?? usual);
  const { name, text } = forwarder(host);
  const file = join(folder, name);
  const isFree = !isTaken(file) || runsLauncher(context.reader.text(file) ?? "");
  planner.add({ kind: "command", agents: [], changes: isFree ? [{ kind: "file", file, text, executable: true }] : [] });
  const searched = (host.env.PATH ?? host.env.Path ?? "").split(delimiter);
  const bin = shortPath(host, skrtPath(host, "bin"));
  if (!isFree)
    planner.note(`${shortPath(host, file)} is another program, and stays. Put ${bin} first on your PATH instead.`);
  else if (!searched.includes(folder)) planner.note(`Add ${shortPath(host, folder)} to your PATH if it is not there.`);
}

async function dryRun({ host, state }: Planner, wanted: readonly Step[]): ReturnType<typeof simulate> {
  const outcome = await simulate(state, [...migrationSteps(host, state), ...wanted]);
  assertAllEditable(outcome.steps);
  return outcome;
}

/** One agent's broken file does not hold up the others, unless they share a step with it, as in a move. */
async function dryRunByAgent(planner: Planner, steps: readonly Step[]): ReturnType<typeof simulate> {
  const { failures } = planner;
  const whole = await dryRun(planner, steps).catch(() => undefined);
  if (whole && failures.size === 0) return whole;
  for (const [id, own] of groupBy(steps, ({ patch }) => agentIdsOf(patch)))
    await planner.attempt(id, () => dryRun(planner, own));
  const fails = (id: string) => failures.has(id);
  const left = steps.filter(({ patch }) => !agentIdsOf(patch).some(fails));
  const isShared = steps.some(({ patch }) => agentIdsOf(patch).some(fails) && !agentIdsOf(patch).every(fails));
  const [failure] = failures.values();
  if (failure && (isShared || left.length === 0)) throw failure;
  return dryRun(planner, left);
}

/** Says why there is nothing to do, where no other note does. */
function noteNothingToDo(planner: Planner, request: PlanRequest): void {
  if (request.action === "undo") planner.note("There is no plan to undo.");
  if (request.action === "disconnect") planner.note("Nothing is connected.");
  if (request.action === "unpark" && request.all) planner.note("Nothing is parked.");
}

/** Says which parts of the set-up `apply` skips, so that a misspelt id does not go unnoticed. */
function noteUnusedWishes(planner: Planner, views: readonly AgentView[]): void {
  const { user, project } = planner.before;
  const keys = new Set([...user.all(), ...project.all()].map(({ agent }) => agent));
  if (keys.size === 0) planner.note("There is no set-up yet. Parking a skill or connecting an agent makes one.");
  for (const key of keys)
    if (!AGENTS.some(({ id }) => id === agentIdOf(key)))
      planner.note(`The set-up names "${key}", which is no agent that skrt knows.`);
  for (const view of views) {
    const { agent, profile, inventory } = view;
    for (const other of new Set(user.all().map((wish) => wish.agent)))
      if (agentIdOf(other) === agent.id && other !== profile)
        planner.note(`The set-up of "${other}" is skipped, because ${agent.title}'s profile in use is "${profile}".`);
    const entries = [...inventory.entries, ...planner.shelvedEntries(view).map(({ entry }) => entry)];
    const installed = new Set([...entries.map(({ name }) => name), ...inventory.plugins.map(({ id }) => id)]);
    const names = (["parked", "hidden", "disabled", "plugins"] as const).flatMap((list) => user.list(profile, list));
    const absent = names.filter((name) => !installed.has(name) && !/[*/]/.test(name));
    if (absent.length > 0)
      planner.note(`These stay in the set-up, but ${agent.title} does not have them here: ${truncatedList(absent)}.`);
  }
}
