import { agentById } from "../../agents";
import { shortPath } from "../../base/host";
import { isTaken } from "../../edits/moves";
import { hookCommand } from "../install/hook-command";
import type { Effect, Step } from "./plan";
import type { Planner } from "./planner";

/** What the user should know about a plan, beyond what it changes. */
export async function addNotes(planner: Planner, steps: readonly Step[], effects: readonly Effect[]): Promise<void> {
  for (const agent of hookedBy(steps)) await noteNewHook(planner, agent);
  for (const step of steps) if (step.op === "remove") noteLeftovers(planner, step);
  // A hook that is in place already has no step left, but may still be held up.
  for (const agent of hookedBy(planner.steps)) if (!planner.failures.has(agent)) await noteObstacle(planner, agent);
  if (effects.length > 0) await noteStart(planner, effects);
}

function hookedBy(steps: readonly Step[]): string[] {
  return steps.flatMap(({ op, claim }) => (op === "add" && claim.kind === "hook" ? claim.agent : []));
}

async function noteNewHook(planner: Planner, id: string): Promise<void> {
  const { agent, control } = await planner.view(agentById(id));
  if (control.bestEffort)
    planner.notes.add(
      `The hook is best effort in ${agent.title}, which does not promise to pass it on. The router skill is the dependable way back.`,
    );
  if (control.hookNote) planner.notes.add(control.hookNote);
}

function noteLeftovers({ host, context, notes }: Planner, { claim, changes }: Step): void {
  for (const change of claim.changes) {
    if (change.kind === "move" && isTaken(change.to) && !changes.includes(change))
      notes.add(`${shortPath(host, change.from)} is taken, so the parked copy stays at ${shortPath(host, change.to)}.`);
    if (
      change.kind === "file" &&
      changes.length === 0 &&
      (context.reader.text(change.file) ?? change.text) !== change.text
    )
      notes.add(`${shortPath(host, change.file)} was changed by hand, so it stays.`);
  }
}

async function noteObstacle(planner: Planner, id: string): Promise<void> {
  const { agent, control } = await planner.view(agentById(id));
  const obstacle = await control.hookObstacle?.(planner.context, hookCommand(planner.host, id));
  const saidAlready = control.hookNote && planner.notes.has(control.hookNote);
  if (obstacle && !saidAlready) planner.notes.add(`${agent.title}: ${obstacle}`);
}

async function noteStart(planner: Planner, effects: readonly Effect[]): Promise<void> {
  const views = await Promise.all(effects.map(({ agent }) => planner.view(agentById(agent))));
  const checks = views.flatMap(({ agent, control }) =>
    control.confirmWith ? ` In ${agent.title}, ${control.confirmWith} confirms it.` : [],
  );
  const what = effects.some(({ tokensAfter, tokensBefore }) => tokensAfter < tokensBefore) ? "saving" : "change";
  planner.notes.add(`The ${what} starts with the agent's next session.${checks.join("")}`);
}
