import { join } from "node:path";
import type { AgentContext } from "../agent";

export function cursorHome({ host }: AgentContext): string {
  return join(host.home, ".cursor");
}
