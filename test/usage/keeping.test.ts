import { appendFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AGENTS } from "../../src/agents";
import { Reader } from "../../src/cache/reader";
import { noteInlined } from "../../src/usage/inlined";
import { Ledger } from "../../src/usage/ledger";
import { TranscriptReader } from "../../src/usage/transcript-reader";
import { claudeLines, daysAgo, jsonLines } from "../support/transcripts";
import { library } from "./library";

const SESSION = ".claude/projects/app/one.jsonl";
const STATE = ".skrt/state/usage/claude.json";
const { skillCall, toolCall, typed, prompt } = claudeLines();

describe("lasting counts", () => {
  it("outlive the transcripts, the counters and our caches, and hold no prompt", async () => {
    const { home, record, uses, read, pdf } = library("claude");
    const began = daysAgo(40);
    record(
      SESSION,
      claudeLines(began).prompt("my secret plan"),
      skillCall("pdf", pdf),
      toolCall("Bash", { command: `cat "${pdf}" # secret` }),
    );
    home.write(".claude.json", { skillUsage: { sql: { usageCount: 4, lastUsedAt: Date.now() } } });
    await read();
    for (const gone of [".claude", ".claude.json", ".skrt/cache"])
      rmSync(home.path(gone), { recursive: true, force: true });
    record(".claude/projects/app/two.jsonl", skillCall("pdf", pdf));
    expect(await uses()).toEqual({ pdf: 3, sql: 4 });
    expect((await read()).since).toBe(Date.parse(began));
    expect(home.read(STATE)).not.toContain("secret");
  });

  it("keep the log of inlined skills small, and lose none of its uses", async () => {
    const { home, read, pdf, sql } = library("gemini");
    const log = ".skrt/state/usage/gemini-inlined.jsonl";
    const line = (path: string, days: number) => ({ format: 1, at: Date.parse(daysAgo(days)), path });
    const old = Array.from({ length: 600 }, (_, at) => line(at % 3 ? pdf : sql, 40 + at));
    home.write(log, `${jsonLines(old, line(pdf, 2))}{"format":1,"at`);
    noteInlined(home.host, "gemini", pdf);
    const { skills } = await read();
    expect(skills).toMatchObject({ pdf: { uses: 402, recentUses: 2 }, sql: { uses: 200, lastUsed: old[0].at } });
    expect(home.read(log).trim().split("\n")).toHaveLength(4);
    expect((await read()).skills).toEqual(skills);

    const newer = jsonLines(old, { format: 2 });
    home.write(log, newer);
    await read();
    expect(home.read(log)).toBe(newer);
  });

  it("say that there is no history rather than no use", async () => {
    expect(await library("claude").read()).toMatchObject({
      since: null,
      gaps: [],
      skills: { pdf: { tokens7d: null } },
    });
  });

  it("are the same wherever the writing of a transcript is interrupted by a scan", async () => {
    const { home, uses, read, pdf, sql } = library("claude");
    const bytes = Buffer.from(
      jsonLines(prompt("合并 PDF"), skillCall("pdf", pdf), toolCall("Read", { file_path: sql }), typed("deploy")),
    );
    const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 4 }), async (cuts) => {
      rmSync(home.path(STATE), { force: true });
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        home.write(SESSION, bytes.subarray(0, cut));
        await read();
      }
      expect([await uses(), (await read()).gaps]).toEqual([{ pdf: 1, sql: 1, deploy: 1 }, []]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("do not read again what they have read", async () => {
    const { home, record, uses } = library("claude");
    const file = record(SESSION, skillCall("pdf"), prompt("x".repeat(2000)));
    await uses();
    writeFileSync(file, home.read(SESSION).replaceAll('"pdf"', '"sql"') + jsonLines(skillCall("deploy")));
    expect(await uses()).toEqual({ pdf: 1, deploy: 1 });
  });

  it("start again on a transcript that was rewritten", async () => {
    const { record, uses } = library("claude");
    const kept = skillCall("pdf");
    record(SESSION, kept, prompt("dropped"));
    await uses();
    record(SESSION, skillCall("sql"), kept, prompt("x".repeat(2000)));
    expect(await uses()).toEqual({ pdf: 1, sql: 1 });
  });

  it("count once when several runs scan at the same time", async () => {
    const { home, record, uses } = library("claude");
    const runs = Array.from({ length: 6 }, (_, index) => {
      record(`.claude/projects/app/${index}.jsonl`, skillCall("pdf"));
      return uses();
    });
    await Promise.all(runs);
    rmSync(home.path(".claude"), { recursive: true });
    expect(await uses()).toEqual({ pdf: 6 });
  });

  it("are right where they cannot be saved", async () => {
    const { home, record, uses } = library("claude");
    home.write(".skrt", "a file, so nothing can be written below it");
    record(SESSION, skillCall("pdf"));
    expect([await uses(), await uses()]).toEqual([{ pdf: 1 }, { pdf: 1 }]);
  });

  it.each(['{"format":2}', '{"format":1,"subjects":7}', "{torn"])(
    "leave the state file %s alone, and name it",
    async (text) => {
      const { home, record, read } = library("claude");
      const path = home.write(STATE, text);
      record(SESSION, skillCall("pdf"));
      expect(await read()).toMatchObject({ gaps: [{ path }], skills: { pdf: { uses: 1 } } });
      expect(home.read(STATE)).toBe(text);
    },
  );
});

describe("bad transcripts", () => {
  it("lose only a torn line, even when the next record is written straight after it", async () => {
    const { home, uses, read } = library("claude");
    const [, result] = skillCall("sql");
    const glued = `{"type":"user","text":"cut {${jsonLines({ ...result, note: 'a "}" and a \\' })}`;
    const path = home.write(
      SESSION,
      `${jsonLines(skillCall("pdf"))}{"type":"assis\n${glued}${jsonLines(skillCall("deploy"))}{"ty`,
    );
    expect(await uses()).toEqual({ pdf: 1, sql: 1, deploy: 1 });
    expect((await read()).gaps).toEqual([{ path, message: expect.stringContaining("3 lines"), wholeFile: false }]);
  });

  it("lose only a 60 MB line, and read a 3 MB one", async () => {
    const { record, uses, read } = library("claude");
    const path = record(SESSION, skillCall("pdf"), prompt("x".repeat(60e6)), skillCall("sql"));
    appendFileSync(path, jsonLines(skillCall("deploy").map((line) => ({ ...line, padding: "x".repeat(3e6) }))));
    expect(await uses()).toEqual({ pdf: 1, sql: 1, deploy: 1 });
    expect((await read()).gaps).toMatchObject([{ path, message: expect.stringContaining("1 line") }]);
  });

  it("lose only an unreadable file", async () => {
    const { home, record, read } = library("claude");
    record(SESSION, skillCall("pdf"));
    mkdirSync(home.path(".claude/projects/app/folder.jsonl"));
    symlinkSync(home.path("nowhere"), home.path(".claude/projects/app/link.jsonl"), "junction");
    home.write(".claude.json", '{"skillUsage": my secret');
    const { skills, gaps } = await read();
    expect(skills.pdf?.uses).toBe(1);
    expect(gaps.map(({ message }) => message).sort()).toEqual(
      ["ENOENT", "not a file", "not valid JSON"].map((cause) => `Cannot be read (${cause})`),
    );
  });

  it("read the same with a BOM, CRLF, blank lines and no last line break", async () => {
    const { home, uses, read, pdf } = library("claude");
    home.write(SESSION, `\uFEFF${jsonLines(typed("pdf", pdf), skillCall("sql")).trim().replaceAll("\n", "\r\n\r\n")}`);
    expect([await uses(), (await read()).gaps]).toEqual([{ pdf: 1, sql: 1 }, []]);
  });

  it.each(AGENTS)("never make $id's reader throw, whatever their shape", async (agent) => {
    const { host } = library(agent.id).home;
    const format = (await agent.history()).transcripts?.({ host, reader: new Reader({}) });
    if (!format) return;
    const words =
      "type role message content parts payload item data toolCalls args arguments input name id path command toolName functionCall user assistant gemini function_call item_completed CommandExecution tool.execution_start skill Read cat /a/SKILL.md";
    const word = fc.constantFrom(...words.split(" "));
    const line = fc.object({
      key: word,
      values: [word, fc.constant(null), fc.integer(), fc.boolean()],
      maxKeys: 12,
      maxDepth: 3,
    });
    const property = fc.property(line, (fields) => {
      const reader = new TranscriptReader(format, new Ledger(0), { path: "a", modified: 1 }, undefined);
      reader.readLines(Buffer.from(jsonLines({ ...fields, marker: "SKILL.md" })), 0);
      expect(reader.skipped).toBe(0);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
