import { flatReply, type HookAdapter } from "../hook";

export const hook: HookAdapter = {
  listsEverything: true,
  // `read` opens a denied skill at the path where OpenCode found it. Any other outside folder needs approval.
  wayBack: ({ state, path }) => (state === "moved" ? { by: "inline" } : { by: "path", tool: "the read tool", path }),
  reply: flatReply,
};
