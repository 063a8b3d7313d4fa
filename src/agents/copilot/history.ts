import { join } from "node:path";
import { listAt, stringAt, valueAt } from "../common/settings";
import {
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  tryJson,
  usesOf,
} from "../common/transcript-lines";
import type { AgentContext } from "../context";
import type { HistoryAdapter, TranscriptLog, Transcripts, Use } from "../history";
import { copilotHome } from "./agent";

/** A call of the `skill` tool waits under this key for the event that follows it, which does not name its call. */
const INVOKED = "skill.invoked";

export const history: HistoryAdapter = { transcripts: harnessSessions };

/**
 * Returns the sessions of the Copilot harness, whether the CLI or VS Code started it. Early ones have no folder of
 * their own.
 */
export function harnessSessions(context: AgentContext): Transcripts {
  const sessions = join(copilotHome(context), "session-state");
  return { places: [[sessions, "*"], [sessions]], markers: ["kill.in", 'kill"', ...SHELL_MARKERS], read: readEvent };
}

/** Early versions record only the tool call. In later ones, `skill.invoked` follows it and takes its place. */
function readEvent(line: unknown, log: TranscriptLog): void {
  if (stringAt(line, "type") !== INVOKED) {
    const uses = readToolEvent(line, log);
    if (stringAt(line, "data", "toolName") === "skill") log.addPending(INVOKED, [...log.takePending(INVOKED), ...uses]);
    return;
  }
  const name = stringAt(line, "data", "name");
  const calls = log.takePending(INVOKED);
  const call = calls.findLast((use) => use.name === name) ?? calls.at(-1);
  if (call) log.retract(call.id);
  log.addPending(
    INVOKED,
    calls.filter((use) => use !== call),
  );
  log.use({ id: `${stringAt(line, "id")} ${log.at} ${name}`, at: log.at, name, path: stringAt(line, "data", "path") });
}

/** This knows the tools of both the Copilot harness and VS Code's Local harness, whose events have the same shape. */
function skillRefsOf(tool: string, input: unknown): SkillRef[] {
  if (tool === "skill") return [{ name: stringAt(input, "skill") ?? stringAt(input, "name") }];
  if (tool === "run_in_terminal" || tool === "bash" || tool === "powershell")
    return shellReads(stringAt(input, "command"));
  if (!/read_?file$|^view$/i.test(tool)) return [];
  const firstLine = numberAt(input, "startLine") ?? numberAt(listAt(input, "view_range")[0]);
  return fileRead(stringAt(input, "filePath") ?? stringAt(input, "path"), { firstLine });
}

/**
 * Reads the tool events that Copilot writes, in the CLI and in the editor. A call counts from its start, because the
 * editor does not promise to record its end, and is taken back if it fails. Returns the uses that begin here.
 */
function readToolEvent(line: unknown, log: TranscriptLog): Use[] {
  const type = stringAt(line, "type");
  const callId = stringAt(line, "data", "toolCallId");
  if (type === "tool.execution_start") {
    const refs = skillRefsOf(stringAt(line, "data", "toolName") ?? "", tryJson(valueAt(line, "data", "arguments")));
    const uses = usesOf(refs, `${callId} ${log.at}`, log.at);
    for (const use of uses) log.use(use);
    log.addPending(callId, uses);
    return uses;
  }
  if (type === "tool.execution_complete") {
    const uses = log.takePending(callId);
    if (valueAt(line, "data", "success") === false) for (const use of uses) log.retract(use.id);
  }
  return [];
}
