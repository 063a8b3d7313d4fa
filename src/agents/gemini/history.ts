import { join } from "node:path";
import { listAt, stringAt, tableAt, valueAt } from "../common/settings";
import type { HistoryAdapter, HistoryLog } from "../history";
import { fileRead, readJson, SHELL_MARKERS, type Sign, shellReads, usesOf } from "../history-signs";
import { geminiHome } from "./agent";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(geminiHome(context), "tmp"), "*", "chats", "**"]],
    markers: ['_skill"', ...SHELL_MARKERS],
    read(line, log) {
      // A message is written again each time it grows, and a patch can repeat the whole list.
      for (const message of [line, ...listAt(line, "$set", "messages")]) {
        for (const call of stringAt(message, "type") === "gemini" ? listAt(message, "toolCalls") : []) {
          const id = `${stringAt(message, "id")} ${stringAt(call, "id") ?? JSON.stringify(valueAt(call, "args"))}`;
          const at = Date.parse(stringAt(call, "timestamp") ?? stringAt(message, "timestamp") ?? "") || log.at;
          for (const use of usesOf(signsOf(call), id, at)) {
            if (stringAt(call, "status") === "success") log.use(use);
            else log.retract(use.id);
          }
        }
      }
    },
  }),
  stores(context) {
    const path = join(geminiHome(context), "projects.json");
    return [{ files: [path], read: (log) => readProjects(path, log) }];
  },
};

function readProjects(path: string, log: HistoryLog): number {
  for (const folder of Object.keys(tableAt(readJson(path), "projects"))) log.project(folder);
  return 0;
}

function signsOf(call: unknown): Sign[] {
  const tool = stringAt(call, "name");
  if (tool === "activate_skill") return [{ name: stringAt(call, "args", "name") }];
  if (tool === "run_shell_command") return shellReads(stringAt(call, "args", "command"));
  if (tool !== "read_file") return [];
  return fileRead(stringAt(call, "args", "file_path") ?? stringAt(call, "args", "absolute_path")).map(originalOfCopy);
}

/** Gemini cannot read a parked skill where it is, so the hook offers a copy in the project's temp folder. */
function originalOfCopy(sign: Sign): Sign {
  const name = /\.gemini[\\/]tmp[\\/].*[\\/]([^\\/]+)[\\/]SKILL\.md$/.exec(sign.path ?? "")?.[1];
  return name ? { name } : sign;
}
