import { join } from "node:path";
import type { AgentContext } from "../context";

export function claudeHome({ host, reader }: AgentContext): string {
  return reader.variable("CLAUDE_CONFIG_DIR") ?? join(host.home, ".claude");
}

/** Holds its usage counters and its list of projects. */
export function claudeStateFile({ host, reader }: AgentContext): string {
  return join(reader.variable("CLAUDE_CONFIG_DIR") ?? host.home, ".claude.json");
}
