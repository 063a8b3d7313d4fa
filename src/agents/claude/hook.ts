import { type HookAdapter, nestedReply } from "../hook";
import { isListed } from "../visibility";

export const hook: HookAdapter = {
  // Cursor runs the hooks in Claude Code's settings. A terminal inside Cursor does not get this variable.
  isForeign: (env, input) => Boolean(env.CURSOR_VERSION || input.cursor_version),
  projectFolder: (env) => env.CLAUDE_PROJECT_DIR,
  wayBack: (skill) =>
    isListed(skill)
      ? { by: "name", tool: "the Skill tool" }
      : { by: "path", tool: "the Read tool", path: skill.realPath },
  reply: nestedReply("UserPromptSubmit"),
};
