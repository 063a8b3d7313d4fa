import { symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { claudeLines, daysAgo } from "../support/transcripts";
import { library } from "./library";

const SESSION = ".claude/projects/app/one.jsonl";

describe("Claude Code's history", () => {
  it("counts tool calls, typed commands, reads and preloads once each", async () => {
    const { record, uses, pdf, sql, install } = library("claude");
    install("notes", { kind: "command" });
    const lines = claudeLines();
    record(SESSION, lines.skillCall("pdf", pdf), lines.skillCall("pdf"), lines.typed("sql", sql), lines.typed("notes"));
    record(
      ".claude/projects/app/one/subagents/agent-a.jsonl",
      lines.toolCall("Read", { file_path: sql }),
      lines.preloaded("deploy"),
    );
    expect(await uses()).toEqual({ pdf: 2, sql: 2, notes: 1, deploy: 1 });
  });

  it("counts no mention, refusal, edit, continued read or built-in command", async () => {
    const { record, uses, pdf, sql } = library("claude");
    const lines = claudeLines();
    record(
      SESSION,
      lines.prompt(`Base directory for this skill: ${dirname(pdf)}\nplease cat ${pdf}`),
      { type: "attachment", attachment: { type: "hook_additional_context", content: [pdf] } },
      { ...lines.skillCall("pdf", pdf)[2], type: "api-request-blob" },
      lines.toolCall("Skill", { skill: "sql" }, { failed: true }),
      lines.toolCall("Read", { file_path: sql }, { failed: true }),
      lines.toolCall("Read", { file_path: sql, offset: 200 }),
      lines.toolCall("Edit", { file_path: sql }),
      lines.toolCall("Bash", { command: `grep -n name "${sql}"` }),
      lines.command("deploy"),
      lines.prompt("<local-command-stdout>Done</local-command-stdout>"),
    );
    expect(await uses()).toEqual({});
  });

  it("counts a call whose result is lost, and once one whose body does not name it", async () => {
    const { record, uses, pdf, sql } = library("claude");
    const lines = claudeLines();
    const unnamed = lines.skillCall("sql", sql).map((line) => ({ ...line, sourceToolUseID: undefined }));
    record(
      SESSION,
      lines.skillCall("pdf", pdf).slice(0, 1),
      unnamed,
      lines.skillCall("deploy"),
      lines.typed("pdf", pdf),
    );
    expect(await uses()).toEqual({ pdf: 2, sql: 1, deploy: 1 });
  });

  it("counts a skill printed by a shell command", async () => {
    const { record, uses, pdf } = library("claude");
    const { toolCall } = claudeLines();
    record(
      SESSION,
      toolCall("Bash", { command: `cat "${pdf}"` }),
      toolCall("Bash", { command: '"/my home/.skrt/bin/skrt" show sql' }),
    );
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
  });

  it("counts a forked skill, and a forked session, once", async () => {
    const { record, uses, pdf, sql } = library("claude");
    const lines = claudeLines();
    const forked = lines.forkedCall("sql", sql);
    const session = [...forked.main, ...lines.skillCall("pdf", pdf), ...lines.typed("pdf", pdf)];
    record(SESSION, session);
    record(".claude/projects/app/one/subagents/agent-a.jsonl", forked.subagent);
    expect(await uses()).toEqual({ pdf: 2, sql: 1 });
    record(".claude/projects/app/fork.jsonl", session, lines.skillCall("sql"));
    expect(await uses()).toEqual({ pdf: 2, sql: 2 });
  });

  it("credits the real skill behind an alias, a link, a bare name or an older plugin version", async () => {
    const { home, record, uses, install, pdf } = library("claude");
    install("lint", { name: "tools:lint", plugin: "tools@market" }, "cache/tools/2.0.0/skills");
    const older = home.skill("lint", "Older", { root: "cache/tools/1.0.0/skills" });
    symlinkSync(dirname(pdf), home.path("linked"), "junction");
    const { skillCall, toolCall } = claudeLines();
    record(
      SESSION,
      skillCall("ship"),
      skillCall("lint"),
      skillCall("tools:lint", older),
      toolCall("Read", { file_path: home.path("linked/SKILL.md") }),
    );
    expect(await uses()).toEqual({ deploy: 1, "tools:lint": 2, pdf: 1 });
  });

  it("does not credit another project's skill of the same name, but does credit a copy", async () => {
    const { home, record, uses, sql } = library("claude");
    const { skillCall } = claudeLines();
    const other = home.skill("pdf", "Something else", { root: "other/.claude/skills" });
    record(
      SESSION,
      skillCall("pdf", other),
      skillCall("sql", home.write("worktree/skills/sql/SKILL.md", home.read(sql))),
    );
    home.write(".claude.json", { skillUsage: { pdf: { usageCount: 1, lastUsedAt: Date.now() } } });
    expect(await uses()).toEqual({ sql: 1 });
  });

  it("takes from the counters only what the transcripts lack", async () => {
    const { home, record, uses, read, pdf, sql } = library("claude");
    const { skillCall, toolCall } = claudeLines();
    record(
      SESSION,
      skillCall("pdf", pdf),
      skillCall("pdf", pdf),
      skillCall("sql", sql),
      toolCall("Read", { file_path: sql }),
    );
    const lastUsedAt = Date.parse(daysAgo(90));
    const counter = (usageCount: number) => ({ usageCount, lastUsedAt });
    home.write(".claude.json", { skillUsage: { pdf: counter(1), sql: counter(5), deploy: counter(3) } });
    // The counter skips a quick repeat, and never includes a plain read.
    expect(await uses()).toEqual({ pdf: 2, sql: 6, deploy: 3 });
    expect((await read()).skills.deploy).toMatchObject({ lastUsed: lastUsedAt, recentUses: 0 });
  });

  it("sums a week's attributed tokens, counting each reply once", async () => {
    const { home, record, read } = library("claude");
    const { reply } = claudeLines(daysAgo(2));
    record(
      SESSION,
      claudeLines(daysAgo(8)).reply("pdf", 9000),
      reply("pdf", 90, "a"),
      reply("pdf", 100, "a"),
      reply("pdf", 20),
    );
    record(".claude/projects/app/fork.jsonl", reply("pdf", 100, "a"));
    expect((await read()).skills).toMatchObject({ pdf: { tokens7d: 120 }, sql: { tokens7d: 0 } });
    home.host.now = () => Date.parse(daysAgo(-6));
    expect((await read()).skills.pdf?.tokens7d).toBe(0);
  });
});
