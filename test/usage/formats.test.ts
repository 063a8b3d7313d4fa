import { utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { agentById } from "../../src/agents";
import { DAY_MS } from "../../src/base/time";
import { readUsage } from "../../src/usage/usage";
import { daysAgo } from "../support/transcripts";
import { library } from "./library";

describe("older formats, and history that a session replays", () => {
  it("Gemini CLI: counts a whole-file session, once when it is resumed, and names a damaged one", async () => {
    const { home, record, uses, read } = library("gemini");
    const call = { id: "c", name: "activate_skill", args: { name: "pdf" }, status: "success" };
    const message = { id: "m", type: "gemini", timestamp: daysAgo(20), toolCalls: [call] };
    home.write(".gemini/tmp/app/chats/session-a.json", { sessionId: "a", startTime: daysAgo(20), messages: [message] });
    expect(await uses()).toEqual({ pdf: 1 });
    record(".gemini/tmp/app/chats/session-a.jsonl", { sessionId: "a" }, message);
    const path = home.write(".gemini/tmp/app/chats/session-b.json", '{"messages": [');
    expect(await uses()).toEqual({ pdf: 1 });
    expect((await read()).gaps).toMatchObject([{ path }]);
  });

  it.each([
    ["with", { turn_id: "turn" }],
    ["without", {}],
  ])("Codex: a fork that copies lines under a new time, %s ids for turns, adds only its own uses", async (_, turn) => {
    const { record, uses, pdf, sql } = library("codex");
    const text = `<skill>\n<name>pdf</name>\n<path>${pdf}</path>\n</skill>`;
    const typed = (context: object) => [
      { type: "turn_context", payload: context },
      { type: "response_item", payload: { type: "message", role: "user", content: [{ text }] } },
    ];
    const call = {
      type: "function_call",
      call_id: "c",
      name: "shell",
      arguments: JSON.stringify({ cmd: `cat '${sql}'` }),
    };
    const parent = [
      { type: "session_meta", payload: { id: "a" } },
      ...typed(turn),
      { type: "response_item", payload: call },
    ];
    const at = (days: number, lines: object[]) => lines.map((line) => ({ timestamp: daysAgo(days), ...line }));
    record(".codex/sessions/rollout-a.jsonl", at(3, parent));
    const fork = at(2, [{ type: "session_meta", payload: { id: "b", forked_from_id: "a" } }, ...parent]);
    record(".codex/sessions/rollout-b.jsonl", fork);
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
    record(".codex/sessions/rollout-b.jsonl", fork, at(1, typed("turn_id" in turn ? { turn_id: "next" } : {})));
    expect(await uses()).toEqual({ pdf: 2, sql: 1 });
  });

  it("Claude Code: a fork that gives copied lines new ids adds nothing", async () => {
    const { record, uses, pdf } = library("claude");
    const content = `Base directory for this skill: ${pdf.slice(0, -"/SKILL.md".length)}`;
    const body = { type: "user", isMeta: true, timestamp: daysAgo(1), message: { content } };
    record(".claude/projects/p/a.jsonl", { ...body, uuid: "old" });
    record(".claude/projects/p/b.jsonl", { ...body, uuid: "new", forkedFrom: { sessionId: "a", messageUuid: "old" } });
    expect(await uses()).toEqual({ pdf: 1 });
  });

  const skillCall = (skill: string) => ({
    type: "tool.execution_start",
    timestamp: daysAgo(1),
    data: { toolCallId: skill, toolName: "skill", arguments: { skill } },
  });

  it("Copilot CLI: counts a session that has no folder and records only the call", async () => {
    const { record, uses } = library("copilot");
    record(".copilot/session-state/a.jsonl", skillCall("pdf"));
    expect(await uses()).toEqual({ pdf: 1 });
  });

  it("VS Code: counts its own sessions among those of Copilot CLI", async () => {
    const { home, record, uses } = library("vscode");
    for (const [skill, client] of Object.entries({ pdf: "vscode-agent-host", sql: "github/cli" })) {
      record(`.copilot/session-state/${skill}/events.jsonl`, skillCall(skill));
      home.write(`.copilot/session-state/${skill}/workspace.yaml`, `id: ${skill}\nclient_name: ${client}\n`);
    }
    expect(await uses()).toEqual({ pdf: 1 });
  });
});

describe("what the history speaks for", () => {
  function withSessions(...sessions: [days: number, project: string, skill: string][]) {
    const box = library("claude");
    for (const [days, project, skill] of sessions) {
      const call = { type: "tool_use", id: `call-${days}`, name: "Skill", input: { skill } };
      const line = {
        type: "assistant",
        timestamp: daysAgo(days),
        cwd: box.home.path(project),
        message: { content: [call] },
      };
      const written = new Date(daysAgo(days));
      utimesSync(box.record(`.claude/projects/p/${days}.jsonl`, line), written, written);
    }
    return box;
  }
  const age = (at: number | null) => Math.round((Date.now() - (at ?? 0)) / DAY_MS);

  it("does not reach across a hole of over 30 days", async () => {
    const usage = await withSessions([100, "a", "pdf"], [45, "a", "pdf"], [20, "a", "pdf"]).read();
    expect([age(usage.since), age(usage.unbrokenSince)]).toEqual([100, 45]);
    expect(age((await withSessions([40, "a", "pdf"]).read()).unbrokenSince)).toBe(0);
  });

  it("is read again where the first release kept no sessions, and nothing counts twice", async () => {
    const { home, uses, read } = withSessions([5, "a", "pdf"]);
    await read();
    const file = ".skrt/state/usage/claude.json";
    const { sessions: _, ...state } = JSON.parse(home.read(file));
    for (const bookmark of state.bookmarks) bookmark.session = undefined;
    home.write(file, state);
    expect([(await read()).recorded.sessions.length, await uses()]).toEqual([1, { pdf: 1 }]);
  });

  it("can be narrowed to one project", async () => {
    const { home } = withSessions([25, "a", "pdf"], [10, "b/sub", "sql"]);
    const usage = await readUsage(home.host, agentById("claude"), { project: home.path("b") });
    const used = usage.recorded.subjects.filter(({ uses }) => uses.length > 0).map(({ name }) => name);
    expect([used, age(usage.since)]).toEqual([["sql"], 10]);
  });

  it("is kept apart for each of an agent's home folders", async () => {
    const { home, uses } = withSessions([1, "a", "pdf"]);
    expect(await uses()).toEqual({ pdf: 1 });
    const work = { ...home.host, env: { ...home.env, CLAUDE_CONFIG_DIR: home.path("work") } };
    expect((await readUsage(work, agentById("claude"))).since).toBeNull();
  });
});
