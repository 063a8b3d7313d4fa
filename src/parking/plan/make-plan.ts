import { randomUUID } from "node:crypto";
import { agentById } from "../../agents";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { openCatalog } from "../../catalog/catalog";
import { readConfig } from "../../store/config";
import { assertAllEditable } from "../apply/apply";
import { inverse, rehearse } from "../apply/rehearsal";
import { copyChange, needsCopy } from "../install/installed-copy";
import { lastRecord, readState } from "../state";
import { planCommand, planConnect } from "./connect";
import { titleOf } from "./describe";
import { effectOf } from "./effects";
import { addNotes } from "./notes";
import { planDisable, planPark } from "./park";
import { adding, agentsOf, type Effect, type Plan, type PlanRequest, type Step } from "./plan";
import { Planner } from "./planner";
import { planDisconnect, planUnpark } from "./unpark";

/** Changes nothing. */
export async function makePlan(host: Host, request: PlanRequest): Promise<Plan> {
  const config = readConfig(host);
  const planner = new Planner(host, config, await openCatalog(host, config), readState(host));
  const undone = request.action === "undo" ? lastRecord(host) : undefined;
  if (request.action === "undo" && request.id && request.id !== undone?.id)
    throw new UserError("That change is no longer the last one, so it cannot be undone alone.");
  if (request.action === "undo" && !undone) planner.notes.add("There is no plan to undo.");
  await gather(planner, request);

  const { steps, after } = await (undone ? tryOut(planner, inverse(undone.steps)) : tryOutByAgent(planner));
  const failures = [...planner.failures].map(([id, { message }]) => `${agentById(id).title} is left out: ${message}`);
  const effects = await effectsOf(planner, steps);
  await addNotes(planner, steps, effects);
  return {
    id: randomUUID(),
    action: request.action,
    request,
    title: undone ? `Undo: ${undone.title}` : titleOf(request.action, steps),
    steps,
    runtime: copyChange(host, needsCopy(after.claims)),
    effects,
    notes: [...failures, ...planner.notes],
    failures,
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

async function tryOut({ state }: Planner, wanted: readonly Step[]): ReturnType<typeof rehearse> {
  const outcome = await rehearse(state, wanted);
  assertAllEditable(outcome.steps);
  return outcome;
}

/** One agent's broken file does not hold up the others, unless they share a step with it, as in a move. */
async function tryOutByAgent(planner: Planner): ReturnType<typeof rehearse> {
  const { steps, failures } = planner;
  const whole = await tryOut(planner, steps).catch(() => undefined);
  if (whole && failures.size === 0) return whole;
  const byAgent = groupBy(steps, ({ claim }) => agentsOf(claim));
  for (const [id, own] of byAgent) await planner.attempt(id, () => tryOut(planner, own));
  const fails = (id: string) => failures.has(id);
  const left = steps.filter(({ claim }) => !agentsOf(claim).some(fails));
  const isShared = steps.some(({ claim }) => agentsOf(claim).some(fails) && !agentsOf(claim).every(fails));
  const [failure] = failures.values();
  if (failure && (isShared || left.length === 0)) throw failure;
  return tryOut(planner, left);
}

async function effectsOf(planner: Planner, steps: readonly Step[]): Promise<Effect[]> {
  const effects: Effect[] = [];
  // A skill comes back from the shelf as it was listed then, unless we have disabled it since.
  const returning = new Set(
    steps
      .flatMap(({ op, claim }) => (op === "remove" && "entries" in claim ? claim.entries : []))
      .map(({ entry }) => entry.realPath),
  );
  const standing = planner.state.claims
    .filter((claim) => claim.kind === "disabled" && returning.has(claim.path))
    .map(adding);
  for (const id of new Set(steps.flatMap(({ claim }) => agentsOf(claim)))) {
    const view = await planner.view(agentById(id));
    effects.push(effectOf(view, await planner.renderer(view), [...standing, ...steps]));
  }
  return effects;
}
