import { join } from "node:path";
import type { AgentContext } from "../context";

export function cursorHome({ host }: AgentContext): string {
  return join(host.home, ".cursor");
}
