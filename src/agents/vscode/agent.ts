import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { flatReply, type HookAdapter } from "../hook";
import { isListed } from "../visibility";

function vscodeHome({ host }: AgentContext): string {
  return join(host.home, ".vscode");
}

const hook: HookAdapter = {
  // Copilot CLI runs every file in the hooks folder that the two share. VS Code starts the same harness with these
  // variables set.
  isForeign: (env) =>
    Boolean(env.COPILOT_CLI) && env.AI_AGENT !== "github_copilot_vscode_agent" && !env.SKILL_CHAR_BUDGET,
  // In either harness, only a listed skill's own folder can be read without asking. A cut listing implies a skill tool.
  loadMethod(skill) {
    if (!isListed(skill)) return { by: "inline" };
    if (skill.path !== skill.realPath) return { by: "name", tool: "the skill tool" };
    return { by: "path", tool: "a file read", path: skill.path };
  },
  reply: flatReply,
};

export const vscode: AgentBasics = {
  id: "vscode",
  title: "Copilot in VS Code",
  homeFolder: vscodeHome,
  hook,
  obeys: ["copilot"],
};
