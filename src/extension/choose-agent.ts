import * as vscode from "vscode";
import { UserError } from "../base/errors";
import type { AgentInfo } from "./child/overview";

/** A sole agent is taken without asking. Returns undefined on Cancel. */
export async function pickAgent(agents: readonly AgentInfo[], title: string): Promise<AgentInfo | undefined> {
  return (await pick(agents, title, []))?.[0];
}

/** Returns the ids of one agent or of them all. */
export async function pickAgents(agents: readonly AgentInfo[], title: string): Promise<string[] | undefined> {
  return (await pick(agents, title, [{ label: "All of these", agents }]))?.map(({ agent }) => agent);
}

export function requireAgents(agents: readonly AgentInfo[]): void {
  if (agents.length === 0) throw new UserError("No agent was found on this machine. Start one once, then try again.");
}

async function pick(
  agents: readonly AgentInfo[],
  title: string,
  more: { label: string; agents: readonly AgentInfo[] }[],
): Promise<readonly AgentInfo[] | undefined> {
  requireAgents(agents);
  if (agents.length === 1) return agents;
  const each = agents.map((agent) => {
    return { label: agent.title, description: agent.hook.connected ? "connected" : "", agents: [agent] };
  });
  return (await vscode.window.showQuickPick([...each, ...more], { title }))?.agents;
}
