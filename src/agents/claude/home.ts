import { join } from "node:path";
import type { AgentContext } from "../agent";

export function claudeHome({ host, reader }: AgentContext): string {
  return reader.variable("CLAUDE_CONFIG_DIR") ?? join(host.home, ".claude");
}
