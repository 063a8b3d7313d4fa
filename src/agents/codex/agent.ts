import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { type HookAdapter, nestedReply } from "../hook";

export function codexHome({ host, reader }: AgentContext): string {
  return reader.variable("CODEX_HOME") ?? join(host.home, ".codex");
}

const hook: HookAdapter = {
  typedNames: (prompt) => prompt.match(/(?<=(?<![\w$])\$)\w(?:[\w:.-]{0,200}\w)?/g) ?? [],
  loadMethod: ({ path }) => ({ by: "path", tool: "a file read", path }),
  compactionMark: /"type": ?"compacted"/,
  reply: nestedReply("UserPromptSubmit"),
};

export const codex: AgentBasics = { id: "codex", title: "Codex", homeFolder: codexHome, hook, switchesByPath: true };
