import { flatReply, type HookAdapter } from "../hook";

export const hook: HookAdapter = {
  listsEverything: true,
  // `read` opens a denied skill at the path where OpenCode found it. Any other outside folder needs approval.
  wayBack: ({ moved, path }) => (moved ? { by: "inline" } : { by: "path", tool: "the read tool", path }),
  reply: flatReply,
};
