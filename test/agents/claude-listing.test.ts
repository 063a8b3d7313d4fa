import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOUR_MS } from "../../src/base/time";
import { shownAs } from "../../src/doctor/wording";
import { listingOf } from "../support/listing";
import { type Scratch, scratch } from "../support/scratch";
import { ODD_SKILLS, writeManySkills } from "../support/skill-sets";

const claude = (box: Scratch, model?: string) => listingOf("claude", box.host, model);

function transcript(box: Scratch, name: string, entries: string[], model = "claude-opus-5", cwd = "/elsewhere") {
  const names = entries.map((entry) => /^- ([^\s:]+)/.exec(entry)?.[1]);
  const attachment = { type: "skill_listing", isInitial: true, names, content: entries.join("\n") };
  // After anything that the test goes on to write.
  const timestamp = new Date(Date.now() + HOUR_MS).toISOString();
  const lines = [
    { type: "attachment", attachment, cwd, timestamp },
    { type: "assistant", message: { role: "assistant", model } },
  ];
  const torn = '{"type":"assistant","message":{"mod';
  return box.write(`.claude/projects/p/${name}.jsonl`, [...lines.map((line) => JSON.stringify(line)), torn].join("\n"));
}

describe("reading front matter", () => {
  it.each([
    ["bom", "- bom: fine"],
    ["colon", "- colon: Use when: things happen"],
    ["crlf-colon", "- crlf-colon: a: b"],
    ["rule", "- rule: before"],
    ["twice", "- twice: two"],
    ["literal", "- literal: one two"],
    ["markup", "- markup: &lt;b&gt; & \"q\" 'x'"],
    ["invisible", "- invisible: a b c ⚠️ d"],
    ["when", "- when: fine - on request"],
    ["blank-first", "- blank-first: ---"],
    ["nothing", "- nothing: Skill"],
    ["renamed", "- renamed (other-name): fine"],
    ["takes-command", "- takes-command: fine"],
    ["long", `- long: ${"long ".repeat(307)}…`],
    ["manual-yes", ""],
    ["waiting", ""],
  ])("lists %s as the client does", async (name, line) => {
    const box = scratch();
    box.write(`.claude/skills/${name}/SKILL.md`, ODD_SKILLS[name] ?? "");
    expect((await claude(box)).listing.text).toBe(line);
  });
});

describe("switches", () => {
  it("merges overrides key by key, and lets a user's skill hide a project's", async () => {
    const box = scratch();
    for (const name of ["a", "b", "c"]) box.skill(name, "User.");
    box.skill("c", "Project.", { root: "project/.claude/skills" });
    box.write(".claude/settings.json", `\uFEFF{"skillOverrides": {"a": "off",\r\n"b": "off"}}`);
    box.write("project/.claude/settings.local.json", { skillOverrides: { b: "name-only" } });
    const { inventory } = await claude(box);
    expect(inventory.entries.map(shownAs)).toEqual([
      "absent (disabled)",
      "name (disabled)",
      "full",
      "absent (shadowed)",
    ]);
  });

  it.each(['{"skillOverrides": {"a": "off"},}', '{"skillOverrides": {"a": "off", "b": "hidden"}}'])(
    "skips the whole of %s, and says so",
    async (text) => {
      const box = scratch();
      box.skill("a", "Stays.");
      const path = box.write(".claude/settings.json", text);
      const { states, problems } = await claude(box);
      expect(states).toEqual({ a: "full" });
      expect(problems.map((problem) => problem.path)).toEqual([path]);
    },
  );

  it("knows a disabled plugin's skills, but not those of another project's plugin", async () => {
    const box = scratch();
    for (const name of ["mine", "theirs"]) box.skill("x", "From a plugin.", { root: `cache/${name}/skills` });
    const plugins = {
      "mine@m": [{ scope: "user", installPath: box.path("cache/mine") }],
      "theirs@m": [{ scope: "project", projectPath: box.path("other"), installPath: box.path("cache/theirs") }],
    };
    box.write(".claude/plugins/installed_plugins.json", { version: 2, plugins });
    expect((await claude(box)).states).toEqual({ "mine:x": "disabled by plugin" });
  });
});

it("shows a skill as unreadable when a blank first line makes --- its description", async () => {
  const box = scratch();
  box.write(".claude/skills/late/SKILL.md", "\n---\nname: late\ndescription: Meant well.\n---\n");
  box.write(".claude/skills/plain/SKILL.md", "# No front matter was meant\n");
  const { listing } = await claude(box);
  expect(listing.text).toContain("- late: ---\n");
  expect(listing.rows.slice(0, 2).map(shownAs)).toEqual(["name (unreadable)", "full"]);
});

describe("the budget", () => {
  it.each([
    ["opus", 10_000],
    ["claude-opus-4-8", 10_000],
    ["claude-sonnet-4-5", 2000],
    ["claude-opus-4-20250514", 2000],
    ["claude-opus-4-6[1m]", 10_000],
  ])("of %s is %i tokens", async (model, tokens) => {
    expect((await claude(scratch(), model)).listing.budgetTokens).toBe(tokens);
  });

  it("keeps the descriptions of used skills, and every name", async () => {
    const box = scratch();
    const names = writeManySkills(box, ".claude/skills", 40).sort();
    const last = names.at(-1) ?? "";
    const shown = async () => (await claude(box, "claude-sonnet-4-5")).listing.rows[39];
    expect(await shown()).toMatchObject({ entry: { name: last }, shown: "name", reason: "budget" });
    box.write(".claude.json", { skillUsage: { [last]: { usageCount: 1, lastUsedAt: Date.now() } } });
    expect(await shown()).toMatchObject({ shown: "full", reason: null });
  });

  it("gives a what-if skill the listing that it would really get", async () => {
    const box = scratch();
    writeManySkills(box, ".claude/skills", 150);
    const before = await claude(box);
    box.skill("new", "A long description. ".repeat(20));
    const after = await claude(box);
    const added = after.inventory.entries.filter(({ name }) => name === "new");
    expect(before.render([...before.inventory.entries, ...added]).text).toBe(after.listing.text);
  });
});

describe("built-ins and the model", () => {
  it("counts built-ins that it has never seen, and invents no text for them", async () => {
    const { listing } = await claude(scratch());
    expect(listing).toMatchObject({ text: "", tokens: 2147, model: { source: "assumed" } });
  });

  it("takes both from the newest transcript, but not the skills of that session's project", async () => {
    const box = scratch();
    utimesSync(transcript(box, "z-old", ["- loop: Old."]), 1, 1);
    transcript(box, "a-new", ["- deploy: Theirs.", "- loop: One\n- two", "- fresh: New."], "claude-haiku-4-5");
    const { listing } = await claude(box);
    expect(listing.text).toBe("- loop: One\n- two\n- fresh: New.");
    expect(listing.model).toEqual({ name: "claude-haiku-4-5", source: "newest transcript" });
  });

  it("tells a new built-in from a skill that was deleted since", async () => {
    const box = scratch();
    box.skill("kept", "Kept.");
    transcript(box, "one", ["- kept: Kept.", "- unknown: Either.", "- loop: Known."], "opus", box.cwd);
    expect((await claude(box)).listing.text).toContain("- unknown");
    const later = new Date(Date.now() + 2 * HOUR_MS);
    utimesSync(join(box.home, ".claude/skills"), later, later);
    expect((await claude(box)).listing.text).toBe("- kept: Kept.\n- loop: Known.");
  });

  it("prefers the model in the settings to the transcript's", async () => {
    const box = scratch();
    transcript(box, "one", ["- loop: Known."], "claude-haiku-4-5");
    box.write(".claude/settings.json", { model: "opus" });
    expect((await claude(box)).listing.model).toEqual({ name: "opus", source: "settings" });
  });
});
