import type { HookAdapter } from "../hook";

export const hook: HookAdapter = {
  listsEverything: true,
  wayBack: ({ path }) => ({ by: "path", tool: "a file read", path }),
  reply: (text) => ({ continue: true, additional_context: text }),
};
