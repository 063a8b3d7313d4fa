import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { flatReply, type HookAdapter } from "../hook";

export function opencodeHome({ host, reader }: AgentContext): string {
  return join(reader.variable("XDG_CONFIG_HOME") ?? join(host.home, ".config"), "opencode");
}

const hook: HookAdapter = {
  listsEverything: true,
  // `read` opens a denied skill at the path where OpenCode found it. Any other outside folder needs approval.
  loadMethod: ({ moved, path }) => (moved ? { by: "inline" } : { by: "path", tool: "the read tool", path }),
  reply: flatReply,
};

export const opencode: AgentBasics = { id: "opencode", title: "OpenCode", homeFolder: opencodeHome, hook };
