import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { flatReply, type HookAdapter, readUnlessLinked } from "../hook";

export function copilotHome({ host, reader }: AgentContext): string {
  return reader.variable("COPILOT_HOME") ?? join(host.home, ".copilot");
}

const hook: HookAdapter = {
  // VS Code runs every file in the CLI's hooks folder.
  isForeign: (env) => Boolean(env.VSCODE_PID) && !env.COPILOT_CLI,
  loadMethod: readUnlessLinked("the view tool"),
  compactionMark: /"type": ?"session\.compaction_complete"/,
  reply: flatReply,
};

export const copilot: AgentBasics = { id: "copilot", title: "Copilot CLI", homeFolder: copilotHome, hook };
