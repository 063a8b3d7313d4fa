import { join } from "node:path";
import type { AgentContext } from "../context";

export function qwenHome({ host, reader }: AgentContext): string {
  return reader.variable("QWEN_HOME") ?? join(host.home, ".qwen");
}
