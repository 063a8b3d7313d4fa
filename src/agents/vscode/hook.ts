import { flatReply, type HookAdapter } from "../hook";

export const hook: HookAdapter = {
  // Copilot CLI runs every file in the hooks folder that the two share.
  isForeign: (env) => Boolean(env.COPILOT_CLI),
  // Outside the workspace, only a listed skill's folder can be read without asking.
  wayBack: ({ state, path }) => (state === "listed" ? { by: "path", tool: "a file read", path } : { by: "inline" }),
  reply: flatReply,
};
