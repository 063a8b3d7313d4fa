import { join } from "node:path";
import { listAt, stringAt, valueAt } from "../common/settings";
import type { HistoryAdapter, TranscriptLog } from "../history";
import { embeddedJson, fileRead, numberAt, SHELL_MARKERS, type Sign, shellReads, usesOf } from "../history-signs";
import { copilotHome } from "./agent";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(copilotHome(context), "session-state"), "*"]],
    markers: ["kill.in", ...SHELL_MARKERS],
    read(line, log) {
      if (stringAt(line, "type") !== "skill.invoked") return readToolEvent(line, log, signsOf);
      const name = stringAt(line, "data", "name");
      log.use({
        id: `${stringAt(line, "id")} ${log.at} ${name}`,
        at: log.at,
        name,
        path: stringAt(line, "data", "path"),
      });
    },
  }),
};

/** The `skill` tool is left out: `skill.invoked` follows each call of it that works. */
function signsOf(tool: string, input: unknown): Sign[] {
  if (tool === "view")
    return fileRead(stringAt(input, "path"), { firstLine: numberAt(listAt(input, "view_range")[0]) });
  return tool === "bash" || tool === "powershell" ? shellReads(stringAt(input, "command")) : [];
}

/**
 * Reads the tool events that Copilot writes, in the CLI and in the editor. A call counts from its start, because the
 * editor does not promise to record its end, and is taken back if it fails.
 */
export function readToolEvent(
  line: unknown,
  log: TranscriptLog,
  signsOf: (tool: string, input: unknown) => Sign[],
): void {
  const type = stringAt(line, "type");
  const callId = stringAt(line, "data", "toolCallId");
  if (type === "tool.execution_start") {
    const signs = signsOf(stringAt(line, "data", "toolName") ?? "", embeddedJson(valueAt(line, "data", "arguments")));
    const uses = usesOf(signs, `${callId} ${log.at}`, log.at);
    for (const use of uses) log.use(use);
    log.expect(callId, uses);
  } else if (type === "tool.execution_complete") {
    const uses = log.settle(callId);
    if (valueAt(line, "data", "success") === false) for (const use of uses) log.retract(use.id);
  }
}
