import { join } from "node:path";
import { unescape as decodeUrl } from "node:querystring";
import { listAt, stringAt, valueAt } from "../common/settings";
import type { HistoryAdapter, TranscriptLog, Use } from "../history";
import {
  embeddedJson,
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type Sign,
  shellReads,
  textsOf,
  usesOf,
} from "../history-signs";
import { codexHome } from "./agent";

const FAILED_OUTPUT =
  /exited with code [1-9]|Exit code: [1-9]|"exit_code":\s*[1-9]|^Script failed|No such file or directory/;

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: ["sessions", "archived_sessions"].map((folder) => [join(codexHome(context), folder), "**"]),
    // The ends of `turn_context` and `session_meta`.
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

/** What a typed `$name` turns into. */
function readInjectedSkill(message: unknown, log: TranscriptLog): void {
  if (stringAt(message, "role") !== "user") return;
  for (const text of textsOf(valueAt(message, "content"))) {
    const [, name, path] = /^<skill>\n<name>(.{1,200})<\/name>\n<path>(.{1,4096})<\/path>/.exec(text) ?? [];
    if (name) for (const use of usesIn(message, [{ name, path }], log, ` ${name}`)) log.use(use);
  }
}

/** One shell read is recorded up to three times: as the call, its execution and its output. All get the call's id. */
function readCall(call: unknown, log: TranscriptLog): void {
  const options = embeddedJson(valueAt(call, "arguments"));
  const script = stringAt(call, "name") === "exec" ? (stringAt(call, "input") ?? "") : "";
  const inScript = [...script.matchAll(/\bcmd"?:\s*("(?:[^"\\]|\\.){1,20000}")/g)];
  const commands = [
    commandOf(valueAt(options, "cmd") ?? valueAt(options, "command")),
    ...inScript.map(([, literal]) => commandOf(embeddedJson(literal))),
  ];
  const signs = commands.flatMap((command) => shellReads(command, stringAt(options, "workdir")));
  const uses = usesIn(call, signs, log);
  for (const use of uses) log.use(use);
  log.expect(stringAt(call, "call_id"), uses);
}

function readExecution(event: unknown, log: TranscriptLog): void {
  const item = valueAt(event, "item");
  if (stringAt(item, "type") !== "CommandExecution") return;
  const cwd = folderOf(stringAt(item, "cwd"));
  const parsed = listAt(item, "parsed_cmd")
    .filter((part) => stringAt(part, "type") === "read" && !/^sed -n ['"]?(?!1,)\d+,/.test(stringAt(part, "cmd") ?? ""))
    .flatMap((part) => fileRead(stringAt(part, "path"), { cwd }));
  const signs = parsed.length > 0 ? parsed : shellReads(commandOf(valueAt(item, "command")), cwd);
  const succeeded = (stringAt(item, "status") ?? "completed") === "completed" && !numberAt(item, "exit_code");
  for (const use of usesOf(signs, `${stringAt(item, "id")} ${stringAt(event, "turn_id") ?? log.at}`, log.at)) {
    const call = takeCall(use, log);
    if (call) log.retract(call.id);
    if (succeeded) log.use({ ...use, id: call?.id ?? use.id });
  }
}

/** The only outcome in sessions that record no executions. A call that worked stays expected, in case one follows. */
function readOutput(result: unknown, log: TranscriptLog): void {
  const failed = textsOf(valueAt(result, "output")).some((text) => FAILED_OUTPUT.test(text.slice(0, 300)));
  for (const use of failed ? log.settle(stringAt(result, "call_id")) : []) log.retract(use.id);
}

/** The latest call that asked for this skill. Calls and executions share no id. */
function takeCall(sign: Sign, log: TranscriptLog): Use | undefined {
  for (const [callId, { uses }] of [...log.expected].reverse()) {
    const call = uses.find((use) => skillOf(use) === skillOf(sign));
    if (!call) continue;
    const others = log.settle(callId).filter((use) => use !== call);
    log.expect(callId, others);
    return call;
  }
  return undefined;
}

function skillOf({ name, path }: Sign): string | undefined {
  return name ?? path?.split(/[\\/]/).at(-2);
}

/**
 * Up to version 0.135 at least, a fork copies its parent's lines under a new time, so a use is known by its turn.
 * Before turns had ids, it is known by the first session of its family, whose header every fork copies too.
 */
function usesIn(item: unknown, signs: Sign[], log: TranscriptLog, suffix = ""): Use[] {
  if (signs.length === 0) return [];
  const { memory } = log;
  const id = stringAt(item, "id") ?? stringAt(item, "call_id");
  const ownTurn = stringAt(item, "internal_chat_message_metadata_passthrough", "turn_id");
  const byTime = usesOf(signs, `${id} ${ownTurn ?? log.at}${suffix}`, log.at);
  if (ownTurn || !(memory.turn || memory.firstSession)) return byTime;
  // The first release stored such a use under its time.
  for (const use of byTime) log.retract(use.id);
  memory.count = Number(memory.count ?? 0) + 1;
  return usesOf(signs, `${id} ${memory.turn || `${memory.firstSession} ${memory.count}`}${suffix}`, log.at);
}

/** Either a line of shell, or the arguments of the shell that runs it. */
function commandOf(command: unknown): string | undefined {
  return stringAt(Array.isArray(command) ? command.at(-1) : command);
}

function folderOf(cwd: string | undefined): string | undefined {
  return cwd && decodeUrl(cwd.replace(/^file:\/\/(\/(?=[a-z]:))?/i, ""));
}
