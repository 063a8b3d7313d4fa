import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { type HookAdapter, nestedReply, readUnlessLinked } from "../hook";

export function qwenHome({ host, reader }: AgentContext): string {
  return reader.variable("QWEN_HOME") ?? join(host.home, ".qwen");
}

const hook: HookAdapter = {
  loadMethod: readUnlessLinked("read_file"),
  compactionMark: /"subtype": ?"chat_compression"/,
  reply: nestedReply("UserPromptSubmit"),
};

export const qwen: AgentBasics = { id: "qwen", title: "Qwen Code", homeFolder: qwenHome, hook };
