import { UserError } from "../base/errors";
import type { Agent } from "./agent";
import { claude } from "./claude/agent";
import { codex } from "./codex/agent";
import type { AgentContext } from "./context";
import { copilot } from "./copilot/agent";
import { cursor } from "./cursor/agent";
import { gemini } from "./gemini/agent";
import { opencode } from "./opencode/agent";
import { qwen } from "./qwen/agent";
import { vscode } from "./vscode/agent";

export const AGENTS: readonly Agent[] = [
  {
    ...claude,
    listing: async () => (await import("./claude/listing")).listing,
    history: async () => (await import("./claude/history")).history,
    control: async () => (await import("./claude/control")).control,
  },
  {
    ...codex,
    listing: async () => (await import("./codex/listing")).listing,
    history: async () => (await import("./codex/history")).history,
    control: async () => (await import("./codex/control")).control,
  },
  {
    ...gemini,
    listing: async () => (await import("./gemini/listing")).listing,
    history: async () => (await import("./gemini/history")).history,
    control: async () => (await import("./gemini/control")).control,
  },
  {
    ...opencode,
    listing: async () => (await import("./opencode/listing")).listing,
    history: async () => (await import("./opencode/history")).history,
    control: async () => (await import("./opencode/control")).control,
  },
  {
    ...copilot,
    listing: async () => (await import("./copilot/listing")).listing,
    history: async () => (await import("./copilot/history")).history,
    control: async () => (await import("./copilot/control")).control,
  },
  {
    ...qwen,
    listing: async () => (await import("./qwen/listing")).listing,
    history: async () => (await import("./qwen/history")).history,
    control: async () => (await import("./qwen/control")).control,
  },
  {
    ...cursor,
    listing: async () => (await import("./cursor/listing")).listing,
    history: async () => (await import("./cursor/history")).history,
    control: async () => (await import("./cursor/control")).control,
  },
  {
    ...vscode,
    listing: async () => (await import("./vscode/listing")).listing,
    history: async () => (await import("./vscode/history")).history,
    control: async () => (await import("./vscode/control")).control,
  },
];

export function agentById(id: string): Agent {
  const agent = AGENTS.find((candidate) => candidate.id === id);
  if (!agent) throw new UserError(`Unknown agent "${id}". Choose from: ${AGENTS.map((known) => known.id).join(", ")}.`);
  return agent;
}

/** Returns the agents named or, with none named, those found on this machine. */
export function chooseAgents(context: AgentContext, ids: readonly string[] = []): Agent[] {
  if (ids.length > 0) return [...new Set(ids)].map(agentById);
  return AGENTS.filter((agent) => context.reader.exists(agent.homeFolder(context)));
}
