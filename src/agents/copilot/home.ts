import { join } from "node:path";
import type { AgentContext } from "../context";

export function copilotHome({ host, reader }: AgentContext): string {
  return reader.variable("COPILOT_HOME") ?? join(host.home, ".copilot");
}
