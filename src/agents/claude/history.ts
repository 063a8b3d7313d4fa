import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listAt, stringAt, valueAt } from "../common/settings";
import type { HistoryAdapter, HistoryLog, TranscriptLog } from "../history";
import {
  BASE_DIRECTORY_MARKER,
  baseDirectoryFile,
  fileRead,
  numberAt,
  SHELL_MARKERS,
  type Sign,
  shellReads,
  textsOf,
  usesOf,
} from "../history-signs";
import { claudeHome } from "./home";

const TOKEN_FIELDS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

export const history: HistoryAdapter = {
  attributesTokens: true,
  transcripts: (context) => ({
    places: [[join(claudeHome(context), "projects"), "**"]],
    // The ends of `attributionSkill` and `commandName`, and the start of `<command-name>`.
    markers: ['Skill"', 'Name":', "<comman", BASE_DIRECTORY_MARKER, ...SHELL_MARKERS],
    read(line, log) {
      const type = stringAt(line, "type");
      if (type === "assistant") readReply(line, log);
      else if (type === "user" && valueAt(line, "isMeta") === true) readSkillBody(line, log);
      else if (type === "user") readUserTurn(line, log);
    },
  }),
  stores({ host, reader }) {
    const path = join(reader.variable("CLAUDE_CONFIG_DIR") ?? host.home, ".claude.json");
    return [{ files: [path], read: (log) => readCounters(path, log) }];
  },
};

function readReply(line: unknown, log: TranscriptLog): void {
  const message = valueAt(line, "message");
  const name = stringAt(line, "attributionSkill");
  if (name) {
    // A reply is one line per block, each repeating the usage.
    const tokens = TOKEN_FIELDS.reduce((sum, field) => sum + (numberAt(message, "usage", field) ?? 0), 0);
    log.spend({ id: stringAt(message, "id") ?? log.position, at: log.at, name, tokens });
  }
  for (const block of listAt(message, "content")) {
    const id = stringAt(block, "id");
    if (!id || stringAt(block, "type") !== "tool_use") continue;
    const skill = stringAt(block, "name") === "Skill" && stringAt(block, "input", "skill");
    if (skill) log.expect(id, [{ id, at: log.at, name: skill.replace(/^\//, ""), counted: true }]);
    else log.expect(id, usesOf(readsOf(block, stringAt(line, "cwd")), id, log.at));
  }
}

function readsOf(call: unknown, cwd: string | undefined): Sign[] {
  const input = valueAt(call, "input");
  const tool = stringAt(call, "name");
  if (tool === "Read") return fileRead(stringAt(input, "file_path"), { cwd, firstLine: numberAt(input, "offset") });
  return tool === "Bash" || tool === "PowerShell" ? shellReads(stringAt(input, "command"), cwd) : [];
}

function readUserTurn(line: unknown, log: TranscriptLog): void {
  const content = valueAt(line, "message", "content");
  const [text = ""] = textsOf(content);
  // Built-in commands look alike, so a typed command counts only once a body follows it.
  const name = text.startsWith("<command-message>") && commandName(text);
  if (name) log.expect(stringAt(line, "uuid"), [{ id: name, at: log.at, name }]);
  for (const block of listAt(content)) {
    const id = stringAt(block, "tool_use_id");
    if (!id) continue;
    const expected = log.settle(id);
    if (valueAt(block, "is_error") === true) continue;
    const result = valueAt(line, "toolUseResult");
    const skill = stringAt(result, "commandName");
    const forkedAs = stringAt(result, "status") === "forked" && stringAt(result, "agentId");
    const firstLine = numberAt(result, "file", "startLine");
    const read = usesOf(fileRead(stringAt(result, "file", "filePath"), { firstLine }), id, log.at);
    if (skill && valueAt(result, "success") !== false)
      log.use({ id: forkedAs || id, at: log.at, name: skill, counted: true });
    else if (!skill) for (const use of [...expected, ...read]) log.use(use);
  }
}

/** The body names the real skill, whatever alias was typed. */
function readSkillBody(line: unknown, log: TranscriptLog): void {
  const texts = textsOf(valueAt(line, "message", "content"));
  const path = texts.map(baseDirectoryFile).find(Boolean);
  const [typed] = log.settle(stringAt(line, "parentUuid"));
  const agentId = stringAt(line, "agentId");
  const lineId = `${stringAt(line, "uuid") ?? path} ${log.at}`;
  const preloaded = texts[0]?.startsWith("<command-") && texts[0].includes("<skill-format>") && commandName(texts[0]);
  if (preloaded && !typed) {
    log.use({ id: lineId, at: log.at, name: preloaded, path });
  } else if (path || typed) {
    // A forked skill's body opens the subagent's file, and the caller's file names that subagent.
    const opensFork = valueAt(line, "parentUuid") === null && agentId;
    const id = stringAt(line, "sourceToolUseID") ?? (opensFork || lineId);
    log.use({ id, at: log.at, name: typed?.name, path, counted: true });
  }
}

function commandName(text: string): string | undefined {
  return /<command-name>\/?([^<\n]{1,200})<\/command-name>/.exec(text)?.[1];
}

function readCounters(path: string, log: HistoryLog): number {
  const counters = valueAt(JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || "{}"), "skillUsage");
  for (const [name, counter] of Object.entries(counters ?? {})) {
    log.counter(name, numberAt(counter, "usageCount") ?? 0, numberAt(counter, "lastUsedAt") ?? 0);
  }
  return 0;
}
