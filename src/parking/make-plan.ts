import { randomUUID } from "node:crypto";
import { agentById } from "../agents";
import { openCatalog } from "../catalog/catalog";
import { readConfig } from "../store/config";
import { UserError } from "../store/errors";
import { type Host, shortPath } from "../store/host";
import { assertAllEditable } from "./apply";
import { titleOf } from "./describe";
import { effectOf } from "./effects";
import { launcherPath } from "./launcher";
import { isTaken } from "./moves";
import { agentsOf, type Effect, type Plan, type PlanRequest, type Step } from "./plan";
import { planCommand, planConnect } from "./plan-connect";
import { planDisable, planPark } from "./plan-park";
import { planDisconnect, planUnpark } from "./plan-unpark";
import { Planner } from "./planner";
import { inverse, rehearse } from "./rehearsal";
import { runtimeChange } from "./runtime";
import { lastRecord, readState } from "./state";

/** Changes nothing. */
export async function makePlan(host: Host, request: PlanRequest): Promise<Plan> {
  const config = readConfig(host);
  const planner = new Planner(host, config, await openCatalog(host, config), readState(host));
  const undone = request.action === "undo" ? lastRecord(host) : undefined;
  if (request.action === "undo" && request.id && request.id !== undone?.id)
    throw new UserError("That change is no longer the last one, so it cannot be undone alone.");
  if (request.action === "undo" && !undone) planner.notes.add("There is no plan to undo.");
  await gather(planner, request);

  const { steps, after } = await rehearse(planner.state, undone ? inverse(undone.steps) : planner.steps);
  assertAllEditable(steps);
  const effects = await effectsOf(planner, steps);
  await addNotes(planner, request, steps, effects);
  return {
    id: randomUUID(),
    action: request.action,
    request,
    title: undone ? `Undo: ${undone.title}` : titleOf(request.action, steps),
    steps,
    runtime: runtimeChange(host, after.claims),
    effects,
    notes: [...planner.notes],
    undoes: undone?.id,
  };
}

async function gather(planner: Planner, request: PlanRequest): Promise<void> {
  switch (request.action) {
    case "park":
      return planPark(planner, request);
    case "disable":
      return planDisable(planner, request);
    case "unpark":
      return planUnpark(planner, request);
    case "connect":
      return planConnect(planner, request.agents, "all");
    case "repair":
      return planConnect(planner, request.agents, "connected");
    case "disconnect":
      return planDisconnect(planner, request.agents);
    case "install-command":
      return planCommand(planner, request.folder);
    case "undo":
      return;
  }
}

async function effectsOf(planner: Planner, steps: readonly Step[]): Promise<Effect[]> {
  const effects: Effect[] = [];
  for (const id of new Set(steps.flatMap(({ claim }) => agentsOf(claim)))) {
    const view = await planner.view(agentById(id));
    effects.push(effectOf(view, await planner.renderer(view), steps));
  }
  return effects;
}

async function addNotes(
  planner: Planner,
  request: PlanRequest,
  steps: readonly Step[],
  effects: readonly Effect[],
): Promise<void> {
  const { host, notes } = planner;
  for (const { op, claim, changes } of steps) {
    if (claim.kind === "hook" && op === "add") {
      const { agent, control } = await planner.view(agentById(claim.agent));
      if (control.bestEffort)
        notes.add(
          `The hook is best effort in ${agent.title}, which does not promise to pass it on. The router skill is the dependable way back.`,
        );
      if (control.hookNote) notes.add(control.hookNote);
    }
    for (const change of op === "remove" ? claim.changes : []) {
      if (change.kind === "move" && isTaken(change.to) && !changes.includes(change))
        notes.add(
          `${shortPath(host, change.from)} is taken, so the parked copy stays at ${shortPath(host, change.to)}.`,
        );
      if (
        change.kind === "file" &&
        changes.length === 0 &&
        (planner.context.reader.text(change.file) ?? change.text) !== change.text
      )
        notes.add(`${shortPath(host, change.file)} was changed by hand, so it stays.`);
    }
  }
  for (const id of request.action === "park" || request.action === "connect" || request.action === "repair"
    ? connectedIn(planner)
    : []) {
    const { agent, control } = await planner.view(agentById(id));
    const obstacle = await control.hookObstacle?.(planner.context, launcherPath(host));
    const saidAlready = control.hookNote && notes.has(control.hookNote);
    if (obstacle && !saidAlready) notes.add(`${agent.title}: ${obstacle}`);
  }
  if (effects.length === 0) return;
  const views = await Promise.all(effects.map(({ agent }) => planner.view(agentById(agent))));
  const checks = views.flatMap(({ agent, control }) =>
    control.confirmWith ? ` In ${agent.title}, ${control.confirmWith} confirms it.` : [],
  );
  const what = effects.some(({ tokensAfter, tokensBefore }) => tokensAfter < tokensBefore) ? "saving" : "change";
  notes.add(`The ${what} starts with the agent's next session.${checks.join("")}`);
}

function connectedIn({ steps }: Planner): string[] {
  return steps.flatMap(({ op, claim }) => (op === "add" && claim.kind === "hook" ? claim.agent : []));
}
