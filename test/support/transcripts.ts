import { dirname } from "node:path";
import { DAY_MS } from "../../src/base/time";

let made = 0;

export const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();
export const jsonLines = (...lines: object[]) =>
  lines
    .flat()
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
export const freshId = (prefix: string) => `${prefix}_${++made}`;

/** The lines that Claude Code writes for each kind of event. `path` is a `SKILL.md`. */
export function claudeLines(timestamp = daysAgo(1)) {
  const line = (type: string, message: object, rest: object = {}) => ({
    parentUuid: "earlier",
    type,
    message: { role: type, ...message },
    uuid: freshId("line"),
    timestamp,
    ...rest,
  });
  const call = (id: string, name: string, input: object) =>
    line("assistant", { id: freshId("msg"), content: [{ type: "tool_use", id, name, input }] });
  const result = (id: string, toolUseResult: unknown, failed = false) =>
    line(
      "user",
      { content: [{ type: "tool_result", tool_use_id: id, content: "…", is_error: failed }] },
      { toolUseResult },
    );
  const meta = (text: string, rest: object) =>
    line("user", { content: [{ type: "text", text }] }, { isMeta: true, ...rest });
  const body = (path: string, rest: object) => meta(`Base directory for this skill: ${dirname(path)}\n\nSteps.`, rest);
  const command = (name: string) =>
    line("user", { content: `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>` });

  return {
    prompt: (content: string) => line("user", { content }),
    reply: (skill: string, tokens: number, id = freshId("msg")) =>
      line(
        "assistant",
        {
          id,
          content: [{ type: "text", text: "Done." }],
          usage: {
            input_tokens: tokens - 6,
            cache_creation_input_tokens: 1,
            cache_read_input_tokens: 2,
            output_tokens: 3,
          },
        },
        { attributionSkill: skill },
      ),
    skillCall(typed: string, path?: string) {
      const id = freshId("toolu");
      const launch = [call(id, "Skill", { skill: typed }), result(id, { success: true, commandName: typed })];
      return path ? [...launch, body(path, { sourceToolUseID: id })] : launch;
    },
    forkedCall(typed: string, path: string) {
      const [id, agentId] = [freshId("toolu"), freshId("agent")];
      return {
        main: [
          call(id, "Skill", { skill: typed }),
          result(id, { success: true, commandName: typed, status: "forked", agentId }),
        ],
        subagent: [body(path, { parentUuid: null, isSidechain: true, agentId })],
      };
    },
    toolCall(name: string, input: object, { failed = false } = {}) {
      const id = freshId("toolu");
      return [call(id, name, input), result(id, failed ? "Error" : {}, failed)];
    },
    command,
    typed(name: string, path?: string) {
      const first = command(name);
      return [first, path ? body(path, { parentUuid: first.uuid }) : meta("Steps.", { parentUuid: first.uuid })];
    },
    preloaded: (name: string) =>
      meta(`<command-name>${name}</command-name>\n<skill-format>true</skill-format>`, { agentId: freshId("agent") }),
  };
}

/** The lines that Codex writes. */
export function codexLines(timestamp = daysAgo(1)) {
  const turn_id = freshId("turn");
  const item = (payload: object) => ({
    timestamp,
    type: "response_item",
    payload: { id: freshId("item"), ...payload, internal_chat_message_metadata_passthrough: { turn_id } },
  });
  const message = (role: string, text: string) =>
    item({ type: "message", role, content: [{ type: "input_text", text }] });
  return {
    message,
    injected: (name: string, path: string) =>
      message("user", `<skill>\n<name>${name}</name>\n<path>${path}</path>\nSteps.\n</skill>`),
    shellRead(path: string, { exitCode = 0, cmd = `cat "${path}"` } = {}) {
      const call_id = freshId("call");
      const parsed_cmd = [{ type: "read", cmd, path }];
      const execution = {
        type: "CommandExecution",
        id: freshId("exec"),
        parsed_cmd,
        status: "completed",
        exit_code: exitCode,
      };
      return {
        call: item({ type: "function_call", call_id, name: "exec_command", arguments: JSON.stringify({ cmd }) }),
        script: item({
          type: "custom_tool_call",
          call_id,
          name: "exec",
          input: `await tools.exec_command({cmd: ${JSON.stringify(cmd)}})`,
        }),
        execution: { timestamp, type: "event_msg", payload: { type: "item_completed", turn_id, item: execution } },
        output: item({ type: "function_call_output", call_id, output: `Process exited with code ${exitCode}` }),
      };
    },
  };
}
