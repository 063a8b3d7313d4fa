import { join } from "node:path";
import { listAt, stringAt, valueAt } from "../common/settings";
import {
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  textsOf,
  usesOf,
} from "../common/transcript-lines";
import type { HistoryAdapter } from "../history";
import { cursorHome } from "./agent";

/** Cursor records no times, ids or results, so a use is dated by its file and every read is taken to have worked. */
export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(cursorHome(context), "projects"), "*", "agent-transcripts", "**"]],
    markers: ["<manual", ...SHELL_MARKERS],
    read(line, log) {
      const content = valueAt(line, "message", "content");
      const fromUser = stringAt(line, "role") === "user";
      const refs = fromUser ? textsOf(content).flatMap(attachedSkills) : listAt(content).flatMap(readsOf);
      for (const use of usesOf(refs, log.position, log.at)) log.use(use);
    },
  }),
};

function attachedSkills(text: string): SkillRef[] {
  const block = text.split("<manually_attached_skills>")[1]?.split("</manually_attached_skills>")[0] ?? "";
  const headings = block.matchAll(/^Skill Name: (.{1,200})(?:\r?\nPath: (.{1,4096}))?/gm);
  return [...headings].map(([, name, path]) => ({ name: name?.trim(), path: path?.trim() }));
}

function readsOf(block: unknown): SkillRef[] {
  const tool = stringAt(block, "name") ?? "";
  const input = valueAt(block, "input");
  if (/^(shell|run_terminal_cmd)$/i.test(tool)) return shellReads(stringAt(input, "command"));
  if (!/^read(_?file)?(_v\d)?$/i.test(tool)) return [];
  const path = stringAt(input, "path") ?? stringAt(input, "target_file") ?? stringAt(input, "file_path");
  return fileRead(path, { firstLine: numberAt(input, "offset") });
}
