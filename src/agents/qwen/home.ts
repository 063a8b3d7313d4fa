import { join } from "node:path";
import type { AgentContext } from "../agent";

export function qwenHome({ host, reader }: AgentContext): string {
  return reader.variable("QWEN_HOME") ?? join(host.home, ".qwen");
}
