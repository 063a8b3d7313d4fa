import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { AgentContext } from "../agents/context";
import type { ControlAdapter } from "../agents/control";
import type { Change } from "../edits/change";
import { isTaken } from "../edits/moves";
import { Draft } from "./apply/rehearsal";
import { agentsOf, type Claim } from "./plan/plan";
import { routerEntry } from "./plan/router-skill";

/**
 * How a claim differs from the files now. `lost`: its changes are missing, and should be made again. `switched`: the
 * user took it back by hand. `deleted`: its skill is gone.
 */
export interface Lapse {
  claim: Claim;
  kind: "lost" | "switched" | "deleted";
}

/** Throws if one of the agent's files does not parse. */
export async function findLapses(all: readonly Claim[], agent: string): Promise<Lapse[]> {
  const draft = new Draft();
  const missing = new Map<Claim, Change[]>();
  for (const claim of all.filter((each) => agentsOf(each).includes(agent))) {
    const changes: Change[] = [];
    for (const change of claim.changes) if (!(await draft.has(change))) changes.push(change);
    missing.set(claim, changes);
  }
  const lostSwitch = (claim: Claim) => missing.get(claim)?.find((change) => change === claim.changes[0]);
  const switches = [...missing.keys()].filter(isSwitch);
  const hookLost = [...missing].some(([{ kind }, changes]) => kind === "hook" && changes.length > 0);
  // A program that replaces the settings file, as cc-switch does, takes all at once. A person takes one at a time.
  const wiped = switches.every(lostSwitch) && (hookLost || switches.length > 1);
  const shelved = new Set(
    all.flatMap((claim) => (claim.kind === "shelved" ? claim.entries.map(({ entry }) => entry.realPath) : [])),
  );

  async function lapseOf(claim: Claim, changes: Change[]): Promise<Lapse["kind"] | undefined> {
    const moves = claim.changes.filter((change) => change.kind === "move");
    const isGone = "path" in claim && !existsSync(claim.path) && !shelved.has(claim.path);
    if (isGone && !moves.some(({ from }) => isTaken(from))) return "deleted";
    if (changes.length === 0) return undefined;
    if (moves.length > 0) return moves.some(({ to }) => isTaken(to)) ? "lost" : "switched";
    const lost = isSwitch(claim) && lostSwitch(claim);
    return lost && (!wiped || (await holdsUsersValue(draft, lost))) ? "switched" : "lost";
  }

  const lapses: Lapse[] = [];
  for (const [claim, changes] of missing) {
    const kind = await lapseOf(claim, changes);
    if (kind) lapses.push({ claim, kind });
  }
  return lapses;
}

/** Whether the user has turned our router skill off, with the switch that `disable` would use. */
export async function routerIsOff(
  context: AgentContext,
  control: ControlAdapter,
  claims: readonly Claim[],
): Promise<boolean> {
  const [router] = claims.find(({ kind }) => kind === "router")?.changes ?? [];
  if (router?.kind !== "file") return false;
  const outcome = control.switchOff?.(context, routerEntry(basename(dirname(router.file)), router.file), "disable");
  const [change] = outcome && "changes" in outcome ? outcome.changes : [];
  return change !== undefined && new Draft().has(change);
}

function isSwitch({ kind }: Claim): boolean {
  return kind === "parked" || kind === "disabled" || kind === "plugin";
}

/** Whether making the change again would replace a value that is neither ours nor the one that we found. */
async function holdsUsersValue(draft: Draft, change: Change): Promise<boolean> {
  const redone = await draft.add(change);
  return (
    change.kind === "key" && redone?.kind === "key" && redone.earlier !== undefined && redone.earlier !== change.earlier
  );
}
