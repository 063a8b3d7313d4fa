import { stringAt, valueAt } from "../common/settings";
import type { TranscriptLog } from "../history";
import { embeddedJson, type Sign, usesOf } from "../history-signs";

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
