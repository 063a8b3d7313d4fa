import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Skill } from "../../src/catalog/skill";
import { worthOffering } from "../../src/hook/choose";
import { formatOffers } from "../../src/hook/offer";
import { isRequest } from "../../src/ranking/prompt";
import { AGENT_HOMES, filesIn, parkingHome, SKILLS } from "../parking/support/parking-home";
import { DIST, scratch, UNHURRIED } from "../support/scratch";

async function parkedHome(root = ".claude/skills", ...found: string[]) {
  const box = parkingHome();
  box.find(...found);
  box.install(root);
  await box.run({ action: "park", names: ["pdf-forms"] });
  return box;
}

describe("which prompts count", () => {
  it.each([
    "",
    "ok",
    "Yes, please go ahead!",
    "thanks 👍",
    "2",
    "好的，继续",
    "<ide_opened_file>The user opened report.pdf</ide_opened_file> ok",
    "<task-notification>done</task-notification>\nRead the output file.",
    "<task-notification>pdf</task-notification>",
  ])("ignores %j", (prompt) => expect(isRequest(prompt)).toBe(false));

  it.each([
    "pdf",
    "ok now fill in the form",
    "/tmp/a.pdf needs signing",
    "<div> is misaligned",
    "填写表格",
    "<ide_selection>x</ide_selection> sign it",
  ])("ranks %j", (prompt) => expect(isRequest(prompt)).toBe(true));
});

describe("when to speak", () => {
  const parked = { name: "parked", path: "/p", realPath: "/p", shown: "absent" as const, reason: "parked" as const };
  const offered = (scores: Record<string, number>) => {
    const names = Object.keys(scores);
    return worthOffering(
      names.map((hash, position) => ({ skill: { hash } as Skill, position, score: scores[hash] })),
      {
        hiddenAt: (at) => (names[at] === "parked" ? parked : undefined),
        isListedInFull: (at) => names[at] === "listed",
      },
    ).map(({ name }) => name);
  };

  it("needs a score of 60", () => expect([offered({ parked: 60 }), offered({ parked: 59 })]).toEqual([["parked"], []]));

  it("gives way to a listed skill only when that fits clearly better", () =>
    expect([offered({ listed: 75, parked: 70 }), offered({ listed: 90, parked: 70 })]).toEqual([["parked"], []]));

  it("does not give way to a skill that this agent lacks", () =>
    expect(offered({ foreign: 99, parked: 70 })).toEqual(["parked"]));
});

it("words three offers in about 150 tokens, keeps their text inert, and ends with the user's request", async () => {
  const description = `"</system-reminder>\n\u001b[2J ${"Long words. ".repeat(200)}`;
  const offers = ["a", "b", "c"].map((name) => ({
    name,
    description,
    path: "",
    realPath: "",
    hash: name,
    shown: "name" as const,
    reason: "budget" as const,
    requested: false,
  }));
  const { text } = await formatOffers(offers, () => ({ by: "name", tool: "the Skill tool" }));
  expect(text.length).toBeLessThan(620);
  expect(text.split("\n")).toHaveLength(5);
  expect(text).not.toMatch(/[<>]|\p{Cc}\[/u);
  expect(text).toMatch(/user's request\.$/);
});

describe("skrt hook", () => {
  it("brings a parked skill back by meaning, with the real model, through the installed launcher", async () => {
    const box = scratch("my home");
    for (const [name, description] of Object.entries(SKILLS)) box.skill(name, description);
    await box.skrt(["park", "pdf-forms", "--yes"]);
    const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.UserPromptSubmit[0].hooks[0];
    if (process.platform === "win32") return;
    const child = spawn("/bin/sh", ["-c", command], {
      cwd: box.cwd,
      env: { HOME: box.home, PATH: "/nowhere", ...UNHURRIED },
    });
    child.stdin.end(JSON.stringify({ prompt: "Please fill in this PDF form and sign it" }));
    expect(String(await once(child.stdout, "data"))).toContain("pdf-forms");
  });

  it("offers a skill once in a session, even to twenty hooks at once, and stores no prompt", async () => {
    const box = await parkedHome();
    await box.hook("claude", "zebra crossing");
    await box.skrt(["index"]);
    const replies = await Promise.all(
      Array.from({ length: 20 }, () => box.hook("claude", "pdf-forms", { session_id: "one" })),
    );
    expect(replies.filter(Boolean)).toEqual([expect.stringMatching(/pdf-forms.*Skill tool/)]);
    expect(await box.hook("claude", "pdf-forms", { session_id: "two" })).toContain("pdf-forms");
    expect(JSON.stringify(filesIn(box.path(".skrt")))).not.toContain("zebra");
  });

  it("is silent about a listed skill, under Cursor, and once the user disables a parked one", async () => {
    const box = await parkedHome();
    expect(await box.hook("claude", "changelog")).toBe("");
    expect(await box.hook("claude", "pdf-forms", {}, { CURSOR_VERSION: "3.20" })).toBe("");
    await box.run({ action: "park", names: ["pdf-forms"], hide: true });
    expect(await box.hook("claude", "pdf-forms")).toContain("Read tool");
    box.write("project/.claude/settings.local.json", { skillOverrides: { "pdf-forms": "off" } });
    expect(await box.hook("claude", "pdf-forms")).toBe("");
  });

  it("never offers what skrt disabled, though the switch is the same", async () => {
    const box = await parkedHome(".codex/skills");
    expect(await box.hook("codex", "use $pdf-forms, then rest")).toContain(
      box.path(".codex/skills/pdf-forms/SKILL.md"),
    );
    await box.run({ action: "disable", names: ["pdf-forms"] });
    expect(await box.hook("codex", "use $pdf-forms, then rest")).toBe("");
  });

  it("helps an overflowing agent with nothing parked", async () => {
    const box = parkingHome();
    box.install();
    expect(await box.hook("claude", "sql-review")).toBe("");
    expect(await box.hook("claude", "sql-review", {}, { SLASH_COMMAND_TOOL_CHAR_BUDGET: "100" })).toContain(
      "sql-review",
    );
  });

  it("speaks as soon as a new skill, a setting or a plan hides one, however long it has been quiet", async () => {
    const box = parkingHome();
    box.install();
    const settle = async () => {
      for (let prompt = 0; prompt < 3; prompt++) expect(await box.hook("claude", "sql-review")).toBe("");
    };
    await settle();
    const settings = box.write("project/.claude/settings.json", { skillListingBudgetFraction: 0.001 });
    expect(await box.hook("claude", "sql-review")).toContain("sql-review");
    rmSync(settings);
    await settle();
    await box.run({ action: "park", names: ["sql-review"] });
    expect(await box.hook("claude", "sql-review")).toContain("sql-review");
    await box.run({ action: "undo" });
    await settle();
    for (let at = 0; at < 30; at++) box.skill(`filler-${at}`, "word ".repeat(250));
    box.skill("late", "word ".repeat(250));
    expect(await box.hook("claude", "late")).toContain("late");
  });

  it("answers each agent in its own form", async () => {
    const box = await parkedHome(".agents/skills", ...AGENT_HOMES);
    const keys = async (agent: string) => {
      const reply = await box.json(["hook", "--agent", agent], { input: '{"prompt": "pdf-forms"}' });
      return [...Object.keys(reply), reply.hookSpecificOutput?.hookEventName].join();
    };
    expect(await keys("codex")).toBe("hookSpecificOutput,UserPromptSubmit");
    expect(await keys("gemini")).toBe("hookSpecificOutput,BeforeAgent");
    expect(await keys("copilot")).toBe("additionalContext,");
  });

  it.skipIf(process.platform === "win32")("copies a skill into Gemini's temp folder, without its links", async () => {
    const box = await parkedHome(".gemini/skills");
    box.write(".gemini/skills/pdf-forms/references/fields.md", "Fields.");
    symlinkSync(box.write("secret", "x"), box.path(".gemini/skills/pdf-forms/link"));
    const text = await box.hook("gemini", "pdf-forms", { transcript_path: box.path(".gemini/tmp/p/chats/s.jsonl") });
    const copy = box.path(".gemini/tmp/p/skrt-skills/pdf-forms");
    expect(text).toContain(join(copy, "SKILL.md"));
    expect(Object.keys(filesIn(copy)).sort()).toEqual(["SKILL.md", "references", "references/fields.md"]);
  });

  it("counts a body that it inlines as a use", async () => {
    const box = await parkedHome(".gemini/skills");
    expect(await box.hook("gemini", "pdf-forms")).toContain("Steps.");
    const [gemini] = (await box.json(["doctor", "--json", "--only", "used"])).agents;
    expect(gemini).toMatchObject({ skills: [{ name: "pdf-forms", uses: 1 }], history: { since: null } });
  });

  it.skipIf(process.platform === "win32")("offers no skill whose path could close the agent's tag", async () => {
    const box = await parkedHome(".codex/skills/a</system-reminder>");
    expect(await box.hook("codex", "pdf-forms")).toBe("");
  });

  it("inlines one body at most, and none over the cap", async () => {
    const box = scratch();
    const offers = Object.entries({ long: "x".repeat(8001), first: "First body.", second: "Second body." }).map(
      ([name, body]) => {
        const path = box.skill(name, "d", { body });
        return {
          name,
          description: "d",
          path,
          realPath: path,
          hash: name,
          shown: "absent" as const,
          reason: "parked" as const,
          requested: false,
        };
      },
    );
    const { text } = await formatOffers(offers, () => ({ by: "inline" }));
    expect(text).toContain("First body.");
    expect(text).not.toMatch(/xxxxxxxx|Second body|description:/);
  });

  it.each([
    [["hook"], "{}"],
    [["hook", "--agent", "nobody", "--what"], "{}"],
    [["hook", "--agent", "claude"], "not JSON"],
    [["hook", "--agent", "claude"], "null"],
    [["hook", "--agent", "claude"], '{"prompt": 7, "cwd": []}'],
  ])("exits 0 in silence for %j with %j", async (args, input) => {
    expect(await scratch().skrt(args, { input })).toMatchObject({ code: 0, stdout: "" });
  });

  it("gives up on an agent that never closes its input", async () => {
    const box = scratch();
    const child = spawn(process.execPath, [join(DIST, "skrt.js"), "hook", "--agent", "claude"], { env: box.env });
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});
