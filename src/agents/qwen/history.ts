import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listAt, stringAt, valueAt } from "../common/settings";
import {
  BASE_DIRECTORY_MARKER,
  baseDirectoryFile,
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  tryJson,
  usesOf,
} from "../common/transcript-lines";
import type { HistoryAdapter, HistoryLog, TranscriptLog } from "../history";
import { qwenHome } from "./agent";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: ["chats", "subagents"].map((folder) => [join(qwenHome(context), "projects"), "*", folder, "**"]),
    markers: ['kill"', BASE_DIRECTORY_MARKER, ...SHELL_MARKERS],
    read(line, log) {
      for (const part of listAt(line, "message", "parts")) readPart(part, line, log);
    },
  }),
  stores(context) {
    const path = join(qwenHome(context), "usage_record.jsonl");
    return [{ files: [path], read: (log) => readSessionTotals(path, log) }];
  },
};

function readPart(part: unknown, line: unknown, log: TranscriptLog): void {
  const type = stringAt(line, "type");
  if (type === "assistant") {
    const call = valueAt(part, "functionCall");
    const id = `${stringAt(call, "id")} ${log.at}`;
    const counted = stringAt(call, "name") === "skill";
    const uses = usesOf(skillRefsOf(call, stringAt(line, "cwd")), id, log.at).map((use) => ({ ...use, counted }));
    log.addPending(stringAt(call, "id"), uses);
  } else if (type === "tool_result") {
    const uses = log.takePending(
      stringAt(part, "functionResponse", "id") ?? stringAt(line, "toolCallResult", "callId"),
    );
    if (stringAt(line, "toolCallResult", "status") !== "success") return;
    const path = baseDirectoryFile(stringAt(part, "functionResponse", "response", "output"));
    for (const use of uses) log.use({ ...use, path: use.path ?? path });
  } else if (type === "user") {
    // A typed `/name` is replaced by the skill's body.
    const path = baseDirectoryFile(stringAt(part, "text"));
    if (path) log.use({ id: `${stringAt(line, "uuid") ?? path} ${log.at}`, at: log.at, path, counted: true });
  }
}

function skillRefsOf(call: unknown, cwd: string | undefined): SkillRef[] {
  const tool = stringAt(call, "name");
  if (tool === "skill") return [{ name: stringAt(call, "args", "skill") }];
  if (tool === "read_file") return fileRead(stringAt(call, "args", "file_path"), { cwd });
  return tool === "run_shell_command" ? shellReads(stringAt(call, "args", "command"), cwd) : [];
}

/** The file has a line for each session, which remains when the transcript is gone. */
function readSessionTotals(path: string, log: HistoryLog): number {
  const records = new TextDecoder().decode(readFileSync(path)).split("\n").map(tryJson);
  const sessions = new Map(records.map((record, index) => [stringAt(record, "sessionId") ?? index, record]));
  const totals = new Map<string, number>();
  for (const session of sessions.values()) {
    const at = numberAt(session, "timestamp") ?? (Date.parse(stringAt(session, "timestamp") ?? "") || 0);
    for (const [name, calls] of Object.entries(valueAt(session, "skills", "byName") ?? {})) {
      const loads = numberAt(calls, "success") ?? numberAt(calls, "count") ?? 0;
      const total = (totals.get(name) ?? 0) + loads;
      totals.set(name, total);
      if (loads > 0) log.counter(name, total, at);
    }
  }
  return 0;
}
