import { basename, dirname, isAbsolute, join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { type HookAdapter, nestedReply } from "../hook";

export function geminiHome({ host, reader }: AgentContext): string {
  return join(reader.variable("GEMINI_CLI_HOME") ?? host.home, ".gemini");
}

const hook: HookAdapter = {
  listsEverything: true,
  // Outside the workspace, read_file opens only the project's temp folder, which holds `chats/<transcript>`.
  loadMethod(_skill, { transcript = "" }) {
    const chats = dirname(transcript);
    if (!isAbsolute(chats) || basename(chats) !== "chats") return { by: "inline" };
    return { by: "copy", tool: "read_file", into: join(dirname(chats), "skrt-skills") };
  },
  compactionMark: /<state_snapshot>/,
  reply: nestedReply("BeforeAgent"),
};

export const gemini: AgentBasics = { id: "gemini", title: "Gemini CLI", homeFolder: geminiHome, hook };
