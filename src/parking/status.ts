import { existsSync } from "node:fs";
import { sep } from "node:path";
import { AGENTS, chooseAgents } from "../agents";
import type { Agent } from "../agents/agent";
import type { AgentContext } from "../agents/context";
import { messageOf } from "../base/errors";
import type { Host } from "../base/host";
import { someOf } from "../base/text";
import { Reader } from "../cache/reader";
import { freshCatalog } from "../catalog/catalog";
import type { Skill } from "../catalog/skill";
import { readConfig } from "../store/config";
import { parkingStatePath, spareStatePath } from "../store/parked";
import { lastHookRun } from "../usage/hook-runs";
import type { Lapse } from "./drift";
import { agentsOf, type Claim, isParking, nameOf } from "./plan/plan";
import { ownRouterSkill } from "./plan/router-skill";

export interface ConnectionStatus {
  agent: string;
  title: string;
  connected: boolean;
  /** The agent does not promise to pass on what a hook says. */
  bestEffort: boolean;
  /** When the hook last ran, in epoch milliseconds. */
  lastRun: number | null;
  /** Skills, shelved skills and plugins. */
  parked: number;
  drift: Drift[];
}

/** A difference between what we did and what the files say now. */
interface Drift {
  kind: "hook" | "router" | "launcher" | "approval" | "deleted" | "switched" | "wiped" | "unrouted" | "unreadable";
  /** A whole sentence. */
  message: string;
  /** The command that mends it, as a `repair` plan does. Absent when only the user can. */
  command?: string;
  /** Parked skills have lost a way back. */
  strands: boolean;
}

/** One row for each agent named, or by default each that is found or connected. It never rebuilds the catalog. */
export async function connectionStatus(
  host: Host,
  ids: readonly string[] = [],
  skills?: readonly Skill[],
): Promise<ConnectionStatus[]> {
  const context = { host, reader: new Reader(host.env) };
  let all: Claim[] = [];
  const damage: Drift[] = [];
  try {
    if (existsSync(parkingStatePath(host)) || existsSync(spareStatePath(host)))
      all = (await import("./state")).readState(host).claims;
  } catch (error) {
    damage.push({ kind: "unreadable", message: messageOf(error), strands: true });
  }
  const chosen = chooseAgents(context, ids);
  const claimed = new Set(ids.length > 0 ? [] : all.flatMap(agentsOf));
  const routed = all.some(isParking) ? (skills ?? freshCatalog(host, readConfig(host))?.skills()) : undefined;
  const rows: ConnectionStatus[] = [];
  for (const agent of AGENTS.filter((each) => chosen.includes(each) || claimed.has(each.id))) {
    const claims = all.filter((claim) => agentsOf(claim).includes(agent.id));
    const control = await agent.control();
    const isLost = all.length === 0 && damage.length === 0 && ownRouterSkill(context, control);
    rows.push({
      agent: agent.id,
      title: agent.title,
      connected: claims.some(({ kind }) => kind === "hook"),
      bestEffort: control.bestEffort ?? false,
      lastRun: lastHookRun(host, agent.id),
      parked: claims.filter(isParking).length,
      drift:
        claims.length > 0
          ? [...(await driftOf(context, agent, claims, all)), ...unrouted(claims, routed, agent.homeFolder(context))]
          : isLost
            ? [lostRecord(agent)]
            : damage.splice(0),
    });
  }
  return rows;
}

async function driftOf(
  context: AgentContext,
  agent: Agent,
  claims: readonly Claim[],
  all: readonly Claim[],
): Promise<Drift[]> {
  const [{ findLapses, routerIsOff }, { copyProblem }, { hookCommand }] = await Promise.all([
    import("./drift"),
    import("./install/manifest"),
    import("./install/hook-command"),
  ]);
  const command = `skrt connect --agent ${agent.id}`;
  const strands = claims.some(isParking);
  const control = await agent.control();
  const drift: Drift[] = [];
  let lapses: Lapse[];
  try {
    lapses = await findLapses(all, agent.id);
    if (await routerIsOff(context, control, claims))
      drift.push({
        kind: "router",
        message: `The router skill is switched off: switch it on in ${agent.title}.`,
        strands,
      });
  } catch (error) {
    return [{ kind: "unreadable", message: messageOf(error), strands }];
  }
  const lost = (kind: Claim["kind"]) => lapses.some(({ claim }) => claim.kind === kind);
  if (lost("hook"))
    drift.push({ kind: "hook", message: `The hook is missing from ${agent.title}'s settings.`, command, strands });
  if (lost("router")) drift.push({ kind: "router", message: "The router skill is missing.", command, strands });
  if (claims.some(({ kind }) => kind === "hook")) {
    const fault = copyProblem(context.host);
    if (fault) drift.push({ kind: "launcher", message: fault.message, command, strands: strands && fault.broken });
    const obstacle = lost("hook")
      ? undefined
      : await control.hookObstacle?.(context, hookCommand(context.host, agent.id));
    if (obstacle) drift.push({ kind: "approval", message: obstacle, strands });
  }
  const wording = {
    deleted: ["deleted", "Parked or disabled, and since deleted"],
    switched: ["switched", "Switched or moved by hand since skrt changed it"],
    lost: ["wiped", "What skrt changed for these has been wiped, or was never finished"],
  } as const;
  for (const [lapse, [kind, heading]] of Object.entries(wording)) {
    const names = lapses.flatMap(({ claim, kind }) =>
      kind === lapse && ("name" in claim || "id" in claim) ? nameOf(claim) : [],
    );
    if (names.length > 0)
      drift.push({
        kind,
        message: `${heading}: ${someOf(names)}.`,
        command,
        strands: false,
      });
  }
  return drift;
}

function lostRecord({ id }: Agent): Drift {
  const message = "It was connected, but the record in ~/.skrt is gone. Connect it again, or run skrt disconnect.";
  return { kind: "launcher", message, command: `skrt connect --agent ${id}`, strands: false };
}

/**
 * Parked skills that the config has since excluded from the search: neither listed nor offered. A project's skill is
 * only out of view, and so is one of another profile, as under another `CLAUDE_CONFIG_DIR`.
 */
function unrouted(all: readonly Claim[], skills: readonly Skill[] | undefined, agentFolder: string): Drift[] {
  const claims = all.filter(
    ({ changes: [first] }) => !first || !("file" in first) || first.file.startsWith(agentFolder + sep),
  );
  const routed = new Set(skills?.map(({ realPath }) => realPath));
  const names = claims.flatMap((claim) =>
    skills && claim.kind === "parked" && claim.scope === "user" && !routed.has(claim.path) && existsSync(claim.path)
      ? claim.name
      : [],
  );
  const message = `Parked, but no longer routed: ${someOf(names)}. Unpark them, or stop excluding their folder.`;
  return names.length > 0 ? [{ kind: "unrouted", message, strands: true }] : [];
}
