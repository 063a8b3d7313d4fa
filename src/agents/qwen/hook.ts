import { type HookAdapter, nestedReply, readUnlessLinked } from "../hook";

export const hook: HookAdapter = { wayBack: readUnlessLinked("read_file"), reply: nestedReply("UserPromptSubmit") };
