import { utimesSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { shellReads } from "../../src/agents/common/transcript-lines";
import { codexLines, daysAgo, freshId, jsonLines } from "../support/transcripts";
import { library } from "./library";

const timestamp = daysAgo(1);
const sqlite = process.getBuiltinModule?.("node:sqlite");
const zstd = process.getBuiltinModule?.("node:zlib").zstdCompressSync;

describe("Codex", () => {
  const ROLLOUT = ".codex/sessions/2026/01/02/rollout-a.jsonl";

  it("counts a typed $name and a shell read, but not the listing or a hook's offer", async () => {
    const { record, uses, read, pdf, sql, deploy } = library("codex");
    const { message, injected, shellRead } = codexLines();
    const { script, execution, output } = shellRead(sql);
    record(
      ROLLOUT,
      message("developer", `May fit: ${deploy}`),
      message("user", "use $pdf"),
      injected("pdf", pdf),
      script,
      execution,
      output,
    );
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
    expect((await read()).skills.pdf?.tokens7d).toBeNull();
  });

  it.each([
    [["call", "output"]],
    [["script", "output"]],
    [["execution"]],
    [["call", "execution", "output"]],
    [["call", "output", "execution"]],
  ] as const)("counts a read recorded as %j once, and a failed one never", async (parts) => {
    const { record, uses, pdf, sql } = library("codex");
    const { shellRead } = codexLines();
    const reads = [
      shellRead(pdf),
      shellRead(pdf),
      shellRead(sql, { exitCode: 1 }),
      shellRead(pdf, { cmd: `sed -n '200,400p' "${pdf}"` }),
    ];
    record(
      ROLLOUT,
      reads.flatMap((read) => parts.map((part) => read[part])),
    );
    expect(await uses()).toEqual({ pdf: 2 });
  });

  it("counts a session once when it is forked or archived", async () => {
    const { record, uses, pdf } = library("codex");
    const { injected, shellRead } = codexLines();
    const { call, execution } = shellRead(pdf);
    const lines = [injected("pdf", pdf), call, execution];
    record(ROLLOUT, lines);
    record(
      ".codex/archived_sessions/rollout-b.jsonl",
      lines.map((line) => ({ ...line, timestamp: daysAgo(0) })),
    );
    expect(await uses()).toEqual({ pdf: 2 });
  });

  it("reads a compressed session where Node can, and otherwise reports it", async () => {
    const { home, read, pdf } = library("codex");
    home.write(`${ROLLOUT}.zst`, zstd?.(jsonLines(codexLines().injected("pdf", pdf))) ?? "packed");
    const { skills, gaps } = await read();
    expect([skills.pdf?.uses, gaps.length]).toEqual(zstd ? [1, 0] : [0, 1]);
  });
});

it("Gemini CLI: counts a rewritten message once, a copy's read as the skill's, and no refused read", async () => {
  const { home, record, uses, sql } = library("gemini");
  const message = (name: string, args: object, status = "success") => ({
    id: freshId("message"),
    timestamp,
    type: "gemini",
    toolCalls: [{ id: freshId("call"), name, args, status }],
  });
  const activation = message("activate_skill", { name: "pdf" });
  const copy = home.path(".gemini/tmp/app/skrt-skills/deploy/SKILL.md");
  record(
    ".gemini/tmp/app/chats/session-a.jsonl",
    activation,
    activation,
    { $set: { messages: [activation, message("read_file", { file_path: copy })] } },
    message("read_file", { file_path: sql }, "error"),
  );
  expect(await uses()).toEqual({ pdf: 1, deploy: 1 });
});

describe("Copilot", () => {
  const event = (type: string, data: object) => ({ type, data, id: freshId("event"), timestamp });
  const tool = (toolName: string, input: unknown, success = true) => {
    const toolCallId = freshId("call");
    return [
      event("tool.execution_start", { toolCallId, toolName, arguments: input }),
      event("tool.execution_complete", { toolCallId, success }),
    ];
  };

  it("CLI: counts an invocation and a view, but no refused view", async () => {
    const { record, uses, pdf, sql, deploy } = library("copilot");
    record(
      ".copilot/session-state/a/events.jsonl",
      tool("skill", { skill: "pdf" }),
      event("skill.invoked", { name: "pdf", path: pdf }),
      tool("view", { path: sql }),
      tool("view", { path: deploy }, false),
    );
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
  });

  it("in VS Code: counts the skill tool and file reads", async () => {
    const { record, uses, sql } = library("vscode");
    const file = ".vscode-server/data/User/workspaceStorage/a1/GitHub.copilot-chat/transcripts/a.jsonl";
    record(file, tool("skill", { skill: "pdf" }), tool("read_file", JSON.stringify({ filePath: sql, startLine: 1 })));
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
  });
});

it("Qwen Code: counts confirmed calls, and adds only what its session totals have beyond them", async () => {
  const { record, uses, sql } = library("qwen");
  const call = (name: string, args: object, status = "success") => {
    const id = freshId("call");
    return [
      { type: "assistant", timestamp, message: { parts: [{ functionCall: { id, name, args } }] } },
      {
        type: "tool_result",
        timestamp,
        message: { parts: [{ functionResponse: { id, name } }] },
        toolCallResult: { callId: id, status },
      },
    ];
  };
  record(
    ".qwen/projects/app/chats/a.jsonl",
    call("skill", { skill: "pdf" }),
    call("skill", { skill: "deploy" }, "error"),
    call("read_file", { file_path: sql }),
  );
  record(
    ".qwen/usage_record.jsonl",
    ["a", "b"].map((sessionId) => ({ sessionId, skills: { byName: { pdf: { count: 1 } } } })),
  );
  expect(await uses()).toEqual({ pdf: 2, sql: 1 });
});

it("Cursor: counts reads and attached skills, dated by their file", async () => {
  const { record, uses, read, pdf, sql, deploy } = library("cursor");
  const turn = (role: string, block: object) => ({ role, message: { content: [block] } });
  const attached = `<manually_attached_skills>\nSkill Name: sql\nPath: ${sql}\n</manually_attached_skills>`;
  const reading = turn("assistant", { type: "tool_use", name: "Read", input: { path: pdf } });
  const file = record(
    ".cursor/projects/app/agent-transcripts/a/a.jsonl",
    turn("user", { type: "text", text: attached }),
    reading,
    reading,
    turn("assistant", { type: "text", text: `See ${deploy}` }),
  );
  utimesSync(file, 1_700_000_000, 1_700_000_000);
  expect(await uses()).toEqual({ pdf: 2, sql: 1 });
  expect(await read()).toMatchObject({ since: 1_700_000_000_000, skills: { sql: { lastUsed: 1_700_000_000_000 } } });
});

describe("OpenCode", () => {
  const DATABASE = ".local/share/opencode/opencode.db";

  it.runIf(sqlite)("counts the skill tool, reads and typed commands, also while they are only in the log", async () => {
    const { home, uses, sql, deploy } = library("opencode");
    const database = new sqlite.DatabaseSync(home.write(DATABASE, ""));
    database.exec(`PRAGMA journal_mode = WAL;
      CREATE TABLE session (id, directory, time_created, time_updated); INSERT INTO session VALUES ('s', '/app', 5, 9);
      CREATE TABLE message (id, data); INSERT INTO message VALUES ('user', '{"role":"user"}'), ('assistant', '{"role":"assistant"}');
      CREATE TABLE part (message_id, session_id, time_created, time_updated, data)`);
    const add = (role: string, part: object) =>
      database.prepare("INSERT INTO part VALUES (?, 's', 7, 7, ?)").run(role, JSON.stringify(part));
    const tool = (name: string, input: object, status = "completed") =>
      add("assistant", { type: "tool", tool: name, callID: freshId("call"), state: { status, input } });
    tool("skill", { name: "pdf" });
    tool("read", { filePath: sql }, "error");
    add("user", { type: "text", synthetic: true, text: `May fit: ${sql}` });
    add("user", { type: "text", text: `Steps.\n\nBase directory for this skill: ${dirname(deploy)}\n` });
    expect(await uses()).toEqual({ pdf: 1, deploy: 1 });
    tool("read", { filePath: sql });
    expect(await uses()).toEqual({ pdf: 1, deploy: 1, sql: 1 });
    database.close();
  });

  it("reports a database that it cannot read as a gap, and claims no history", async () => {
    const { home, read } = library("opencode");
    const path = home.write(DATABASE, "not a database");
    expect(await read()).toMatchObject({ since: null, gaps: [{ path, wholeFile: true }] });
  });
});

it.each([
  ["cat /s/pdf/SKILL.md 2>/dev/null | head", [{ path: "/s/pdf/SKILL.md" }]],
  ["cd /s && sed -n '1,80p' pdf/SKILL.md", [{ path: "/s/pdf/SKILL.md" }]],
  ['cat "$HOME/my skills/pdf/SKILL.md"', [{ path: "~/my skills/pdf/SKILL.md" }]],
  ["Get-Content -Raw 'C:\\s\\pdf\\SKILL.md'", [{ path: "C:\\s\\pdf\\SKILL.md" }]],
  ["~/.skrt/bin/skrt show pdf", [{ name: "pdf" }]],
  ["echo 'cat /s/pdf/SKILL.md; skrt show pdf'", []],
  ["cat > /s/pdf/SKILL.md <<EOF\ncat /s/sql/SKILL.md\nEOF", []],
  ["sed -i s/a/b/ /s/pdf/SKILL.md; ls /s/pdf/SKILL.md; cat /s/pdf/NOT-SKILL.md", []],
])("finds what the shell command %j loads", (command, expected) => {
  expect(shellReads(command)).toEqual(expected);
});
