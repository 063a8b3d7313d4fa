import { existsSync } from "node:fs";
import { chooseAgents } from "../agents";
import type { Agent } from "../agents/agent";
import { type AgentContext, newContext } from "../agents/context";
import type { Host } from "../base/host";
import type { Catalog } from "../catalog/catalog";
import { parkingFiles, readParked } from "../setup/parked";
import { projectOf, projectSetupPath } from "../setup/setup";
import { backupStatePath } from "../setup/state";
import { lastHookRun } from "../usage/hook-runs";
import type { Drift, SetupComparison } from "./drift";
import { ownRouterSkill } from "./plan/router-skill";

export interface ConnectionStatus {
  agent: string;
  title: string;
  connected: boolean;
  /** The agent does not promise to pass on what a hook says. */
  bestEffort: boolean;
  /** When the hook last ran, in epoch milliseconds. */
  lastRun: number | null;
  /** The count of parked skills, shelved skills and plugins. */
  parked: number;
  drift: Drift[];
}

/**
 * Returns a row for each agent named, or by default each that is found or connected. It writes nothing, not even a
 * cache.
 */
export async function connectionStatus(
  host: Host,
  ids: readonly string[] = [],
  catalog?: Catalog,
): Promise<ConnectionStatus[]> {
  const context = newContext(host);
  const agents = chooseAgents(context, ids);
  const controls = await Promise.all(agents.map((agent) => agent.control()));
  // The planner is large, and most runs have nothing to compare.
  const hasSetup =
    setupFiles(context).some((file) => existsSync(file)) ||
    controls.some((control) => ownRouterSkill(context, control));
  const compared: Map<Agent, SetupComparison> = hasSetup
    ? await (await import("./drift")).compareWithSetup(host, ids, catalog)
    : new Map();
  const rows: ConnectionStatus[] = [];
  for (const agent of new Set([...agents, ...compared.keys()])) {
    const { connected = false, parked = 0, drift = [] } = compared.get(agent) ?? {};
    const bestEffort = (await agent.control()).bestEffort ?? false;
    const lastRun = lastHookRun(host, agent.id);
    rows.push({ agent: agent.id, title: agent.title, connected, bestEffort, lastRun, parked, drift });
  }
  return rows;
}

/** Drift can begin when one of these changes, besides the files that the catalog reads. */
export function filesThatDrift(host: Host): string[] {
  const context = newContext(host);
  return [...setupFiles(context), ...readParked(context).hookFiles()];
}

function setupFiles(context: AgentContext): string[] {
  const project = projectOf(context);
  return [...parkingFiles(context), backupStatePath(context.host), ...(project ? [projectSetupPath(project)] : [])];
}
