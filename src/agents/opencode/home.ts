import { join } from "node:path";
import type { AgentContext } from "../context";

export function opencodeHome({ host, reader }: AgentContext): string {
  return join(reader.variable("XDG_CONFIG_HOME") ?? join(host.home, ".config"), "opencode");
}
