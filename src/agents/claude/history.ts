import { join } from "node:path";
import { listAt, stringAt, tableAt, valueAt } from "../common/settings";
import {
  BASE_DIRECTORY_MARKER,
  baseDirectoryFile,
  fileRead,
  numberAt,
  readJson,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  textsOf,
  usesOf,
} from "../common/transcript-lines";
import type { HistoryAdapter, HistoryLog, TranscriptLog } from "../history";
import { claudeHome, claudeStateFile } from "./agent";

const TOKEN_FIELDS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
/** A Skill call waits under this key for the body that follows it, which in older versions does not name its call. */
const NEXT_BODY = BASE_DIRECTORY_MARKER;

export const history: HistoryAdapter = {
  attributesTokens: true,
  transcripts: (context) => ({
    places: [[join(claudeHome(context), "projects"), "**"]],
    // These match the ends of `attributionSkill` and `commandName`, and the start of `<command-name>`.
    markers: ['Skill"', 'Name":', "<comman", BASE_DIRECTORY_MARKER, ...SHELL_MARKERS],
    read(line, log) {
      const type = stringAt(line, "type");
      if (type === "assistant") readReply(line, log);
      else if (type === "user" && valueAt(line, "isMeta") === true) readSkillBody(line, log);
      else if (type === "user") readUserTurn(line, log);
    },
  }),
  stores(context) {
    const path = claudeStateFile(context);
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
    const uses = skill
      ? [{ id, at: log.at, name: skill.replace(/^\//, ""), counted: true }]
      : usesOf(readsOf(block, stringAt(line, "cwd")), id, log.at);
    // A call counts from its start, because the line with its result may be incomplete. It is retracted if it fails.
    for (const use of uses) log.use(use);
    log.addPending(id, uses);
  }
}

function readsOf(call: unknown, cwd: string | undefined): SkillRef[] {
  const input = valueAt(call, "input");
  const tool = stringAt(call, "name");
  if (tool === "Read") return fileRead(stringAt(input, "file_path"), { cwd, firstLine: numberAt(input, "offset") });
  return tool === "Bash" || tool === "PowerShell" ? shellReads(stringAt(input, "command"), cwd) : [];
}

function readUserTurn(line: unknown, log: TranscriptLog): void {
  const content = valueAt(line, "message", "content");
  const [text = ""] = textsOf(content);
  // Built-in commands look alike, so a typed command counts only once a body follows it.
  const name = text.startsWith("<command-") && commandName(text);
  if (name) {
    log.takePending(NEXT_BODY);
    log.addPending(stringAt(line, "uuid"), [{ id: name, at: log.at, name }]);
  }
  for (const block of listAt(content)) {
    const id = stringAt(block, "tool_use_id");
    if (!id) continue;
    const expected = log.takePending(id);
    const result = valueAt(line, "toolUseResult");
    const failed = valueAt(block, "is_error") === true || valueAt(result, "success") === false;
    const skill = stringAt(result, "commandName");
    const forkedAs = stringAt(result, "status") === "forked" && stringAt(result, "agentId");
    if (failed || forkedAs) for (const use of expected) log.retract(use.id);
    if (failed) continue;
    const firstLine = numberAt(result, "file", "startLine");
    const uses = skill
      ? [{ id: forkedAs || id, at: log.at, name: skill, counted: true }]
      : usesOf(fileRead(stringAt(result, "file", "filePath"), { firstLine }), id, log.at);
    for (const use of uses) log.use(use);
    const launched = [...uses, ...expected].filter(({ counted }) => counted);
    if (!forkedAs) log.addPending(NEXT_BODY, launched);
  }
}

/** The body names the real skill, whatever alias was typed. */
function readSkillBody(line: unknown, log: TranscriptLog): void {
  const texts = textsOf(valueAt(line, "message", "content"));
  const path = texts.map(baseDirectoryFile).find(Boolean);
  const [typed] = log.takePending(stringAt(line, "parentUuid"));
  const agentId = stringAt(line, "agentId");
  // A fork made through the SDK gives each copied line a new id, and names the old one.
  const lineId = `${stringAt(line, "forkedFrom", "messageUuid") ?? stringAt(line, "uuid") ?? path} ${log.at}`;
  const preloaded = texts[0]?.startsWith("<command-") && texts[0].includes("<skill-format>") && commandName(texts[0]);
  if (preloaded && !typed) {
    log.use({ id: lineId, at: log.at, name: preloaded, path });
  } else if (path || typed) {
    // A forked skill's body opens the subagent's file, and the caller's file names that subagent.
    const opensFork = valueAt(line, "parentUuid") === null && agentId;
    const [call] = log.takePending(NEXT_BODY);
    const id = stringAt(line, "sourceToolUseID") ?? (opensFork || call?.id || lineId);
    log.use({ id, at: log.at, name: typed?.name, path, counted: true });
  }
}

function commandName(text: string): string | undefined {
  return /<command-name>\/?([^<\n]{1,200})<\/command-name>/.exec(text)?.[1];
}

function readCounters(path: string, log: HistoryLog): number {
  const stored = readJson(path);
  for (const folder of Object.keys(tableAt(stored, "projects"))) log.project(folder);
  for (const [name, counter] of Object.entries(tableAt(stored, "skillUsage"))) {
    log.counter(name, numberAt(counter, "usageCount") ?? 0, numberAt(counter, "lastUsedAt") ?? 0);
  }
  return 0;
}
