import { join } from "node:path";
import type { AgentContext } from "../agent";

export function vscodeHome({ host }: AgentContext): string {
  return join(host.home, ".vscode");
}
