import { type HookAdapter, nestedReply } from "../hook";

export const hook: HookAdapter = {
  // Cursor runs the hooks in Claude Code's settings. A terminal inside Cursor does not get this variable.
  isForeign: (env, input) => Boolean(env.CURSOR_VERSION || input.cursor_version),
  projectFolder: (env) => env.CLAUDE_PROJECT_DIR,
  wayBack: ({ state, realPath }) =>
    state === "listed" ? { by: "name", tool: "the Skill tool" } : { by: "path", tool: "the Read tool", path: realPath },
  reply: nestedReply("UserPromptSubmit"),
};
