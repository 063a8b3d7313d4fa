import type { TranscriptLog } from "../history";
import { dig, embeddedJson, type Sign, textAt, usesOf } from "../history-signs";

/**
 * Reads the tool events that Copilot writes, in the CLI and in the editor. A call counts from its start, because the
 * editor does not promise to record its end, and is taken back if it fails.
 */
export function readToolEvent(
  line: unknown,
  log: TranscriptLog,
  signsOf: (tool: string, input: unknown) => Sign[],
): void {
  const type = textAt(line, "type");
  const callId = textAt(line, "data", "toolCallId");
  if (type === "tool.execution_start") {
    const signs = signsOf(textAt(line, "data", "toolName") ?? "", embeddedJson(dig(line, "data", "arguments")));
    const uses = usesOf(signs, `${callId} ${log.at}`, log.at);
    for (const use of uses) log.use(use);
    log.expect(callId, uses);
  } else if (type === "tool.execution_complete") {
    const uses = log.settle(callId);
    if (dig(line, "data", "success") === false) for (const use of uses) log.retract(use.id);
  }
}
