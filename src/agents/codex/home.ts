import { join } from "node:path";
import type { AgentContext } from "../context";

export function codexHome({ host, reader }: AgentContext): string {
  return reader.variable("CODEX_HOME") ?? join(host.home, ".codex");
}
