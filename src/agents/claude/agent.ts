import { join } from "node:path";
import type { AgentBasics } from "../agent";
import type { AgentContext } from "../context";
import { type HookAdapter, nestedReply } from "../hook";
import { isListed } from "../visibility";

export function claudeHome({ host, reader }: AgentContext): string {
  return reader.variable("CLAUDE_CONFIG_DIR") ?? join(host.home, ".claude");
}

/** This file holds Claude Code's usage counters and its list of projects. */
export function claudeStateFile({ host, reader }: AgentContext): string {
  return join(reader.variable("CLAUDE_CONFIG_DIR") ?? host.home, ".claude.json");
}

const hook: HookAdapter = {
  // Cursor runs the hooks in Claude Code's settings. A terminal inside Cursor does not get this variable.
  isForeign: (env, input) => Boolean(env.CURSOR_VERSION || input.cursor_version),
  projectFolder: (env) => env.CLAUDE_PROJECT_DIR,
  loadMethod: (skill) =>
    isListed(skill)
      ? { by: "name", tool: "the Skill tool" }
      : { by: "path", tool: "the Read tool", path: skill.realPath },
  compactionMark: /"subtype": ?"compact_boundary"|"isCompactSummary": ?true/,
  reply: nestedReply("UserPromptSubmit"),
};

export const claude: AgentBasics = {
  id: "claude",
  title: "Claude Code",
  homeFolder: claudeHome,
  hook,
  switchesWholePlugins: true,
};
