import { agentById } from "../../agents";
import { type Host, shortPath } from "../../base/host";
import { truncatedList } from "../../base/text";
import { blockedMove } from "../../edits/moves";
import { agentIdsOf, type Patch } from "../../setup/patch";
import { hookCommand } from "../install/hook-command";
import { obeyedSteps } from "./effects";
import type { Effect, Step } from "./plan";
import type { Planner } from "./planner";
import type { AgentView } from "./view";

/** Adds what the user should know about a plan, beyond what it changes. */
export async function addNotes(planner: Planner, steps: readonly Step[], effects: readonly Effect[]): Promise<void> {
  const changed = steps.filter(({ changes }) => changes.length > 0);
  for (const id of agentsWithHook(changed, "add")) await noteNewHook(planner, id);
  for (const id of agentsWithHook(changed, "remove")) {
    const { control } = await planner.view(agentById(id));
    const note = await control.hookRemovalNote?.(planner.context, hookCommand(planner.host, id));
    if (note) planner.note(note);
  }
  noteEditedFiles(planner, steps);
  for (const view of await planner.known()) noteObeyedSwitches(planner, view, steps);
  // A hook that is in place already has no step left, but may still be blocked.
  for (const id of agentsWithHook(planner.steps, "add")) if (!planner.failures.has(id)) await noteObstacle(planner, id);
  if (effects.length > 0) await noteStart(planner, effects);
}

/** Names each agent that these steps connect, although its settings keep every hook from running. */
export async function blockedHooks(planner: Planner, steps: readonly Step[]): Promise<string[]> {
  const reasons = agentsWithHook(steps, "add").map(async (id) => {
    const { agent, control } = await planner.view(agentById(id));
    const reason = await control.hooksOff?.(planner.context);
    return reason ? [`${agent.title}: ${reason} Until that changes, no skill is offered there.`] : [];
  });
  return (await Promise.all(reasons)).flat();
}

/** Names each skill that these steps should move back from the shelf and cannot. */
export function blockedMoves(host: Host, steps: readonly Step[]): string[] {
  return steps.flatMap(({ op, patch }) => (op === "remove" ? (blockedMoveText(host, patch) ?? []) : []));
}

export function blockedMoveText(host: Host, patch: Patch): string | undefined {
  const move = blockedMove(patch);
  if (!move) return undefined;
  const [from, to] = [move.from, move.to].map((path) => shortPath(host, path));
  return `${from} is taken, so the shelved copy stays at ${to}. Delete the one that you do not want.`;
}

function agentsWithHook(steps: readonly Step[], op: Step["op"]): string[] {
  return steps.flatMap((step) => (step.op === op && step.patch.kind === "hook" ? agentIdsOf(step.patch) : []));
}

async function noteNewHook(planner: Planner, id: string): Promise<void> {
  const { agent, control } = await planner.view(agentById(id));
  if (control.bestEffort)
    planner.note(
      `The hook is best effort in ${agent.title}, which does not promise to pass it on. The router skill finds parked skills either way.`,
    );
  if (control.hookNote) planner.note(control.hookNote);
}

function noteObeyedSwitches(planner: Planner, view: AgentView, steps: readonly Step[]): void {
  const { id, title } = view.agent;
  const added = obeyedSteps(view, steps).filter(({ op, patch }) => op === "add" && !patch.kind.startsWith("unparked"));
  const [first] = added;
  if (!first) return;
  const names = truncatedList(added.flatMap(({ patch }) => ("name" in patch ? patch.name : [])));
  const other = agentById(agentIdsOf(first.patch).join()).title;
  const text = `${title} obeys ${other}'s settings, so it loses ${names} too.`;
  if (first.patch.kind === "disabled" || planner.after.user.connects(view.profile)) planner.note(text);
  else
    planner.note(`${text} It is not connected, so only the router skill brings them back there.`, {
      hint: `skrt connect --agent ${id} adds the hook.`,
    });
}

function noteEditedFiles(planner: Planner, steps: readonly Step[]): void {
  const { host, context } = planner;
  const removals = steps.filter(({ op }) => op === "remove");
  const removed = new Set(
    removals.flatMap(({ changes }) => changes.map((change) => change.kind === "file" && change.file)),
  );
  for (const change of removals.flatMap(({ patch }) => patch.changes)) {
    if (
      change.kind === "file" &&
      !removed.has(change.file) &&
      (context.reader.text(change.file) ?? change.text) !== change.text
    )
      planner.note(`${shortPath(host, change.file)} was changed by hand, so it stays.`);
  }
}

async function noteObstacle(planner: Planner, id: string): Promise<void> {
  const { agent, control } = await planner.view(agentById(id));
  const obstacle = await control.hookObstacle?.(planner.context, hookCommand(planner.host, id));
  const saidAlready = planner.notes.some(({ text }) => text === control.hookNote);
  if (obstacle && !saidAlready) planner.note(`${agent.title}: ${obstacle}`);
}

async function noteStart(planner: Planner, effects: readonly Effect[]): Promise<void> {
  const views = await Promise.all(effects.map(({ agent }) => planner.view(agentById(agent))));
  const checks = views.flatMap(({ agent, control }) =>
    control.confirmWith ? ` In ${agent.title}, ${control.confirmWith} confirms it.` : [],
  );
  const saves = effects.every(({ tokensAfter, tokensBefore }) => tokensAfter < tokensBefore);
  planner.note(`The ${saves ? "saving" : "change"} starts with the agent's next session.${checks.join("")}`);
}
