import { join } from "node:path";
import { unescape as decodeUrl } from "node:querystring";
import { listAt, stringAt, valueAt } from "../common/settings";
import {
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  textsOf,
  tryJson,
  usesOf,
} from "../common/transcript-lines";
import type { HistoryAdapter, TranscriptLog, Use } from "../history";
import { codexHome } from "./agent";

const FAILED_OUTPUT =
  /exited with code [1-9]|Exit code: [1-9]|"exit_code":\s*[1-9]|^Script failed|No such file or directory/;

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: ["sessions", "archived_sessions"].map((folder) => [join(codexHome(context), folder), "**"]),
    // These match the ends of `turn_context` and `session_meta`.
    markers: ['_meta"', "_contex", ...SHELL_MARKERS],
    read(line, log) {
      const payload = valueAt(line, "payload");
      const type = stringAt(payload, "type");
      if (stringAt(line, "type") === "session_meta") log.memory.firstSession = stringAt(payload, "id") ?? "";
      else if (stringAt(line, "type") === "turn_context") log.memory.turn = stringAt(payload, "turn_id") ?? "";
      else if (type === "message") readInjectedSkill(payload, log);
      else if (type === "function_call" || type === "custom_tool_call") readCall(payload, log);
      else if (type === "item_completed") readExecution(payload, log);
      else if (type?.endsWith("_call_output")) readOutput(payload, log);
    },
  }),
};

/** Reads the message that Codex makes of a typed `$name`. */
function readInjectedSkill(message: unknown, log: TranscriptLog): void {
  if (stringAt(message, "role") !== "user") return;
  for (const text of textsOf(valueAt(message, "content"))) {
    const [, name, path] = /^<skill>\n<name>(.{1,200})<\/name>\n<path>(.{1,4096})<\/path>/.exec(text) ?? [];
    if (name) for (const use of usesIn(message, [{ name, path }], log, ` ${name}`)) log.use(use);
  }
}

/** One shell read is recorded up to three times: as the call, its execution and its output. All get the call's id. */
function readCall(call: unknown, log: TranscriptLog): void {
  const options = tryJson(valueAt(call, "arguments"));
  const script = stringAt(call, "name") === "exec" ? (stringAt(call, "input") ?? "") : "";
  const inScript = [...script.matchAll(/\bcmd"?:\s*("(?:[^"\\]|\\.){1,20000}")/g)];
  const commands = [
    commandOf(valueAt(options, "cmd") ?? valueAt(options, "command")),
    ...inScript.map(([, literal]) => commandOf(tryJson(literal))),
  ];
  const refs = commands.flatMap((command) => shellReads(command, stringAt(options, "workdir")));
  const uses = usesIn(call, refs, log);
  for (const use of uses) log.use(use);
  log.addPending(stringAt(call, "call_id"), uses);
}

function readExecution(event: unknown, log: TranscriptLog): void {
  const item = valueAt(event, "item");
  if (stringAt(item, "type") !== "CommandExecution") return;
  const cwd = folderOf(stringAt(item, "cwd"));
  const parsed = listAt(item, "parsed_cmd")
    .filter((part) => stringAt(part, "type") === "read" && !/^sed -n ['"]?(?!1,)\d+,/.test(stringAt(part, "cmd") ?? ""))
    .flatMap((part) => fileRead(stringAt(part, "path"), { cwd }));
  const refs = parsed.length > 0 ? parsed : shellReads(commandOf(valueAt(item, "command")), cwd);
  const succeeded = (stringAt(item, "status") ?? "completed") === "completed" && !numberAt(item, "exit_code");
  for (const use of usesOf(refs, `${stringAt(item, "id")} ${stringAt(event, "turn_id") ?? log.at}`, log.at)) {
    const call = takeCall(use, log);
    if (call) log.retract(call.id);
    if (succeeded) log.use({ ...use, id: call?.id ?? use.id });
  }
}

/**
 * In sessions that record no executions, the output is the only sign of failure. A call that worked stays pending, in
 * case an execution follows.
 */
function readOutput(result: unknown, log: TranscriptLog): void {
  const failed = textsOf(valueAt(result, "output")).some((text) => FAILED_OUTPUT.test(text.slice(0, 300)));
  for (const use of failed ? log.takePending(stringAt(result, "call_id")) : []) log.retract(use.id);
}

/** Takes the latest call that asked for this skill, because calls and executions share no id. */
function takeCall(ref: SkillRef, log: TranscriptLog): Use | undefined {
  for (const [callId, { uses }] of [...log.expected].reverse()) {
    const call = uses.find((use) => skillOf(use) === skillOf(ref));
    if (!call) continue;
    const others = log.takePending(callId).filter((use) => use !== call);
    log.addPending(callId, others);
    return call;
  }
  return undefined;
}

function skillOf({ name, path }: SkillRef): string | undefined {
  return name ?? path?.split(/[\\/]/).at(-2);
}

/**
 * Up to version 0.135 at least, a fork copies its parent's lines under a new time, so a use is known by its turn.
 * Before turns had ids, it is known by the first session of its family, whose header every fork copies too.
 */
function usesIn(item: unknown, refs: SkillRef[], log: TranscriptLog, suffix = ""): Use[] {
  if (refs.length === 0) return [];
  const { memory } = log;
  const id = stringAt(item, "id") ?? stringAt(item, "call_id");
  const ownTurn = stringAt(item, "internal_chat_message_metadata_passthrough", "turn_id");
  const byTime = usesOf(refs, `${id} ${ownTurn ?? log.at}${suffix}`, log.at);
  if (ownTurn || !(memory.turn || memory.firstSession)) return byTime;
  // The first release stored such a use under its time.
  for (const use of byTime) log.retract(use.id);
  memory.count = Number(memory.count ?? 0) + 1;
  return usesOf(refs, `${id} ${memory.turn || `${memory.firstSession} ${memory.count}`}${suffix}`, log.at);
}

/** A command is either a line of shell, or the arguments of the shell that runs it. */
function commandOf(command: unknown): string | undefined {
  return stringAt(Array.isArray(command) ? command.at(-1) : command);
}

function folderOf(cwd: string | undefined): string | undefined {
  return cwd && decodeUrl(cwd.replace(/^file:\/\/(\/(?=[a-z]:))?/i, ""));
}
