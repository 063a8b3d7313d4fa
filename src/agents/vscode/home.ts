import { join } from "node:path";
import type { AgentContext } from "../context";

export function vscodeHome({ host }: AgentContext): string {
  return join(host.home, ".vscode");
}
