import { UserError } from "../base/errors";
import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import type { AgentContext } from "./context";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import { qwen } from "./qwen";
import { vscode } from "./vscode";

export const AGENTS: readonly Agent[] = [claude, codex, gemini, opencode, copilot, qwen, cursor, vscode];

export function agentById(id: string): Agent {
  const agent = AGENTS.find((candidate) => candidate.id === id);
  if (!agent) throw new UserError(`Unknown agent "${id}". Choose from: ${AGENTS.map((known) => known.id).join(", ")}.`);
  return agent;
}

/** The agents named, or with none named, those found on this machine. */
export function chooseAgents(context: AgentContext, ids: readonly string[] = []): Agent[] {
  if (ids.length > 0) return [...new Set(ids)].map(agentById);
  return AGENTS.filter((agent) => context.reader.exists(agent.homeFolder(context)));
}
