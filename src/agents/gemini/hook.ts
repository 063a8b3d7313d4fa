import { basename, dirname, isAbsolute, join } from "node:path";
import { type HookAdapter, nestedReply } from "../hook";

export const hook: HookAdapter = {
  listsEverything: true,
  // Outside the workspace, read_file opens only the project's temp folder, which holds `chats/<transcript>`.
  wayBack(_skill, { transcript = "" }) {
    const chats = dirname(transcript);
    if (!isAbsolute(chats) || basename(chats) !== "chats") return { by: "inline" };
    return { by: "copy", tool: "read_file", into: join(dirname(chats), "skrt-skills") };
  },
  reply: nestedReply("BeforeAgent"),
};
