import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { flatReply, type HookAdapter } from "../hook";
import { isListed } from "../visibility";

export function vscodeHome({ host }: AgentContext): string {
  return join(host.home, ".vscode");
}

const hook: HookAdapter = {
  // Copilot CLI runs every file in the hooks folder that the two share.
  isForeign: (env) => Boolean(env.COPILOT_CLI),
  // Outside the workspace, only a listed skill's folder can be read without asking.
  wayBack: (skill) => (isListed(skill) ? { by: "path", tool: "a file read", path: skill.path } : { by: "inline" }),
  reply: flatReply,
};

export const vscode: AgentBasics = { id: "vscode", title: "Copilot in VS Code", homeFolder: vscodeHome, hook };
