import { type HookAdapter, nestedReply } from "../hook";

export const hook: HookAdapter = {
  typedNames: (prompt) => prompt.match(/(?<=(?<![\w$])\$)\w(?:[\w:.-]{0,200}\w)?/g) ?? [],
  wayBack: ({ path }) => ({ by: "path", tool: "a file read", path }),
  reply: nestedReply("UserPromptSubmit"),
};
