import { join } from "node:path";
import type { HistoryAdapter } from "../history";
import { dig, fileRead, listAt, SHELL_MARKERS, type Sign, shellReads, textAt, usesOf } from "../history-signs";
import { geminiHome } from "./home";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(geminiHome(context), "tmp"), "*", "chats", "**"]],
    markers: ['_skill"', ...SHELL_MARKERS],
    read(line, log) {
      // A message is written again each time it grows, and a patch can repeat the whole list.
      for (const message of [line, ...listAt(line, "$set", "messages")]) {
        for (const call of textAt(message, "type") === "gemini" ? listAt(message, "toolCalls") : []) {
          const id = `${textAt(message, "id")} ${textAt(call, "id") ?? JSON.stringify(dig(call, "args"))}`;
          const at = Date.parse(textAt(call, "timestamp") ?? textAt(message, "timestamp") ?? "") || log.at;
          for (const use of usesOf(signsOf(call), id, at)) {
            if (textAt(call, "status") === "success") log.use(use);
            else log.retract(use.id);
          }
        }
      }
    },
  }),
};

function signsOf(call: unknown): Sign[] {
  const tool = textAt(call, "name");
  if (tool === "activate_skill") return [{ name: textAt(call, "args", "name") }];
  if (tool === "run_shell_command") return shellReads(textAt(call, "args", "command"));
  if (tool !== "read_file") return [];
  return fileRead(textAt(call, "args", "file_path") ?? textAt(call, "args", "absolute_path")).map(originalOfCopy);
}

/** Gemini cannot read a parked skill where it is, so the hook offers a copy in the project's temp folder. */
function originalOfCopy(sign: Sign): Sign {
  const name = /\.gemini[\\/]tmp[\\/].*[\\/]([^\\/]+)[\\/]SKILL\.md$/.exec(sign.path ?? "")?.[1];
  return name ? { name } : sign;
}
