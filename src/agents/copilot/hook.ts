import { flatReply, type HookAdapter, readUnlessLinked } from "../hook";

export const hook: HookAdapter = {
  // VS Code runs every file in the CLI's hooks folder.
  isForeign: (env) => Boolean(env.VSCODE_PID) && !env.COPILOT_CLI,
  wayBack: readUnlessLinked("the view tool"),
  reply: flatReply,
};
