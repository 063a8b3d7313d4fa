import { flatReply, type HookAdapter } from "../hook";
import { isListed } from "../visibility";

export const hook: HookAdapter = {
  // Copilot CLI runs every file in the hooks folder that the two share.
  isForeign: (env) => Boolean(env.COPILOT_CLI),
  // Outside the workspace, only a listed skill's folder can be read without asking.
  wayBack: (skill) => (isListed(skill) ? { by: "path", tool: "a file read", path: skill.path } : { by: "inline" }),
  reply: flatReply,
};
