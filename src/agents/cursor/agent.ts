import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import type { HookAdapter } from "../hook";

export function cursorHome({ host }: AgentContext): string {
  return join(host.home, ".cursor");
}

const hook: HookAdapter = {
  loadMethod: ({ path }) => ({ by: "path", tool: "a file read", path }),
  reply: (text) => ({ continue: true, additional_context: text }),
};

export const cursor: AgentBasics = { id: "cursor", title: "Cursor", homeFolder: cursorHome, hook, obeys: ["claude"] };
