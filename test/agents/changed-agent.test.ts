import { symlinkSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isNewer } from "../../src/agents/common/version";
import { SWITCHED_OFF } from "../../src/agents/visibility";
import { HOUR_MS } from "../../src/base/time";
import { listingOf } from "../support/listing";
import { type Scratch, scratch } from "../support/scratch";
import { writeManySkills } from "../support/skill-sets";
import { jsonLines } from "../support/transcripts";

const SKILLS = {
  "pdf-forms": "Fill in PDF forms and sign them.",
  "sql-review": "Review slow SQL queries and their indexes.",
  changelog: "Write a changelog from the git history.",
};
const FULL_LINES = Object.entries(SKILLS).map(([name, description]) => `- ${name}: ${description}`);
const NAMES = Object.keys(SKILLS);

/** After everything that a test has written, and before whatever it passes to `touch`. */
const sessionTime = () => new Date(Date.now() + HOUR_MS).toISOString();
const touch = (path: string) => utimesSync(path, new Date(), new Date(Date.now() + 2 * HOUR_MS));

function home(root: string): Scratch {
  const box = scratch();
  for (const [name, description] of Object.entries(SKILLS)) box.skill(name, description, { root });
  return box;
}

function claudeSent(box: Scratch, lines: string[], more: object = {}): void {
  const attachment = { type: "skill_listing", isInitial: true, content: [...lines, "- loop: Repeat."].join("\n") };
  const line = { type: "attachment", attachment, cwd: box.cwd, timestamp: sessionTime(), version: "9.0.0", ...more };
  box.write(".claude/projects/p/one.jsonl", jsonLines(line));
}

function codexSent(box: Scratch, version: string, lines: string[]): void {
  const roots = `### Skill roots\n- \`r0\` = \`${box.path(".agents/skills")}\``;
  const text = `<skills_instructions>\n${roots}\n### Available skills\n${lines.join("\n")}\n</skills_instructions>`;
  const timestamp = sessionTime();
  box.write(
    ".codex/sessions/2027/01/02/rollout-one.jsonl",
    jsonLines(
      { timestamp, type: "session_meta", payload: { id: "one", cwd: box.cwd, cli_version: version } },
      { timestamp, type: "response_item", payload: { type: "message", role: "developer", content: [{ text }] } },
    ),
  );
}

const codexLines = (describe: (description: string) => string) =>
  Object.entries(SKILLS).map(([name, description]) =>
    `- ${name}: ${describe(description)} (file: r0/${name}/SKILL.md)`.replace("  ", " "),
  );

async function seen(id: string, box: Scratch) {
  const { listing } = await listingOf(id, box.host);
  const shown = NAMES.map((name) => listing.rows.find(({ entry }) => entry.name === name)?.shown);
  return { shown, changed: listing.changed !== undefined };
}

describe("a transcript that follows a rule that we do not know", () => {
  it.each([
    ["drops every description", NAMES.map((name) => `- ${name}`), ["name", "name", "name"]],
    ["shortens descriptions", FULL_LINES.map((line) => `${line.slice(0, 24)}…`), ["cut", "cut", "cut"]],
    ["stops after one skill", FULL_LINES.slice(0, 1), ["full", "absent", "absent"]],
  ])("is believed when Claude Code %s", async (_, lines, shown) => {
    const box = home(".claude/skills");
    claudeSent(box, lines);
    expect(await seen("claude", box)).toEqual({ shown, changed: true });
    expect((await listingOf("claude", box.host)).listing.text).toBe([...lines, "- loop: Repeat."].join("\n"));
  });

  it("is believed when Codex sends more than we predict", async () => {
    const box = home(".agents/skills");
    codexSent(
      box,
      "0.200.0",
      codexLines((description) => description.slice(0, 12)),
    );
    expect(await seen("codex", box)).toEqual({ shown: ["cut", "cut", "cut"], changed: true });
  });

  it("is believed when a switch has stopped working", async () => {
    const box = home(".claude/skills");
    box.write(".claude/settings.json", { skillOverrides: { changelog: "off" } });
    claudeSent(box, FULL_LINES);
    expect(await seen("claude", box)).toEqual({ shown: ["full", "full", "full"], changed: true });
  });

  it("still answers what parking would save, and extends to a new skill", async () => {
    const box = home(".claude/skills");
    claudeSent(box, ["- pdf-forms", "- sql-review"]);
    touch(box.path(".claude/skills/changelog/SKILL.md"));
    const { render, inventory, listing } = await listingOf("claude", box.host);
    expect(listing.text).toBe("- pdf-forms\n- sql-review\n- loop: Repeat.\n- changelog");
    expect(render(inventory.entries.map((entry) => ({ ...entry, ...SWITCHED_OFF }))).text).toBe("- loop: Repeat.");
  });

  it("is announced by the report, and makes the hook speak", async () => {
    const box = home(".claude/skills");
    claudeSent(
      box,
      NAMES.map((name) => `- ${name}`),
    );
    const { stdout } = await box.skrt(["doctor"]);
    expect(stdout.replace(/\s+/g, " ")).toMatch(/3 descriptions cut.*Claude Code 9\.0\.0 has changed.*skrt connect/);
    await box.skrt(["connect", "--yes"]);
    touch(box.path(".claude/settings.json"));
    const input = JSON.stringify({ cwd: box.cwd, session_id: "two", prompt: "fill in this PDF form with pdf-forms" });
    expect((await box.skrt(["hook", "--agent", "claude"], { input })).stdout).toContain("pdf-forms");
  });
});

describe("a difference that the files explain is no change in the agent", () => {
  const unchanged = { shown: ["full", "full", "full"], changed: false };

  it("a skill that was edited, added or removed since", async () => {
    const box = home(".claude/skills");
    claudeSent(box, ["- gone: Removed.", "- pdf-forms: Fill in PDF forms", FULL_LINES[1]]);
    for (const name of ["pdf-forms", "changelog"]) touch(box.path(".claude/skills", name, "SKILL.md"));
    expect(await seen("claude", box)).toEqual(unchanged);
  });

  it("a skill that was unparked since", async () => {
    const box = home(".claude/skills");
    claudeSent(box, ["- pdf-forms", FULL_LINES[1]]);
    touch(box.write(".claude/settings.json", {}));
    expect(await seen("claude", box)).toEqual(unchanged);
  });

  it("a budget that another project sets", async () => {
    const box = home(".claude/skills");
    box.write("other/.claude/settings.json", { skillListingBudgetFraction: 0.0001 });
    claudeSent(
      box,
      NAMES.map((name) => `- ${name}`),
      { cwd: box.path("other") },
    );
    expect(await seen("claude", box)).toEqual(unchanged);
  });

  it("a session of a program that chooses its own skills", async () => {
    const box = home(".claude/skills");
    claudeSent(box, FULL_LINES.slice(0, 1), { entrypoint: "sdk-ts" });
    expect(await seen("claude", box)).toEqual(unchanged);
  });

  it("uses since then, which hand the budget to other skills", async () => {
    const box = scratch();
    const names = writeManySkills(box, ".claude/skills", 300).sort();
    claudeSent(box, []);
    claudeSent(box, (await listingOf("claude", box.host)).listing.text.split("\n").slice(0, -1));
    box.write(".claude.json", { skillUsage: { [names.at(-1)]: { usageCount: 1, lastUsedAt: Date.now() } } });
    const { listing } = await listingOf("claude", box.host);
    expect([listing.changed, listing.rows[299].shown]).toEqual([undefined, "full"]);
  });

  it("descriptions that were switched on in Codex since", async () => {
    const box = home(".agents/skills");
    codexSent(
      box,
      "0.200.0",
      codexLines(() => ""),
    );
    touch(box.write(".codex/config.toml", "[features]\nomit_skill_descriptions = false\n"));
    expect(await seen("codex", box)).toEqual(unchanged);
  });
});

describe("the version in use", () => {
  it.each([
    ["0.169.0", "full", (description: string) => description],
    ["0.177.4", "name", () => ""],
  ])("decides what Codex %s is sent", async (version, shown, describe) => {
    const box = home(".agents/skills");
    codexSent(box, version, codexLines(describe));
    expect(await seen("codex", box)).toEqual({ shown: [shown, shown, shown], changed: false });
  });

  it("is taken to be the newest when unknown, and the advice is then to connect Codex", async () => {
    const [{ advice, version }] = (await home(".codex/skills").json(["doctor", "--json"])).agents;
    expect(version).toMatchObject({ in_use: null, newer: false });
    expect(advice).toMatchObject([
      { command: "skrt connect --agent codex", message: expect.stringContaining("fire again") },
      { message: expect.stringContaining("omit_skill_descriptions = false") },
    ]);
  });

  it("makes the hook speak to a Codex that sends no descriptions, with nothing parked", async () => {
    const box = home(".codex/skills");
    await box.skrt(["connect", "--yes"]);
    const input = JSON.stringify({ cwd: box.cwd, session_id: "one", prompt: "fill in this PDF form with pdf-forms" });
    expect((await box.skrt(["hook", "--agent", "codex"], { input })).stdout).toContain(SKILLS["pdf-forms"]);
  });

  it.skipIf(process.platform === "win32")(
    "is read from the package on the PATH, and named when it is newer",
    async () => {
      const box = home(".gemini/skills");
      box.write("lib/cli/package.json", { name: "@google/gemini-cli", version: "10.2.0-preview.1" });
      box.write("bin/other", "");
      symlinkSync(box.write("lib/cli/bundle/gemini.js", ""), box.path("bin/gemini"));
      const [{ advice }] = (await box.json(["doctor", "--json"], { env: { PATH: box.path("bin") } })).agents;
      expect(advice).toMatchObject([{ message: expect.stringMatching(/^Gemini CLI 10\.2\.0 is newer than/) }]);
    },
  );

  it("is compared number by number", () =>
    expect([isNewer("0.100.0", "0.99.9"), isNewer("1.2.3", "1.2.3"), isNewer("1.9.0", "2.0.0")]).toEqual([
      true,
      false,
      false,
    ]));
});
