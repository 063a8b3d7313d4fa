import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AGENTS } from "../../src/agents";
import { fitToBudget, lineTokens } from "../../src/agents/codex/fit";
import { sortedByLocale } from "../../src/agents/common/rows";
import { matchesWildcard } from "../../src/agents/common/wildcard";
import { displayWidth } from "../../src/base/width";
import { listingOf } from "../support/listing";
import { scratch } from "../support/scratch";
import { ODD_SKILLS, writeManySkills } from "../support/skill-sets";

const ROOT = ".agents/skills";

describe("who drops a skill", () => {
  const ids = ["codex", "gemini", "opencode", "copilot", "qwen"];
  it.each([
    ["crlf", []],
    ["bom", ["codex"]],
    ["colon", ["copilot"]],
    ["other-key", ["opencode", "copilot"]],
    ["nameless", ["gemini", "opencode", "qwen"]],
    ["long", ["copilot"]],
    ["long-name", ["codex", "copilot"]],
    ["spaced", ["qwen"]],
    ["hint", ["copilot"]],
    ["blank-first", ids],
  ])("%s: %j", async (name, expected) => {
    const box = scratch();
    box.write(`${ROOT}/${name}/SKILL.md`, ODD_SKILLS[name] ?? "");
    const results = await Promise.all(ids.map((id) => listingOf(id, box.host)));
    expect(ids.filter((_, at) => results[at]?.inventory.entries[0]?.reason === "unreadable")).toEqual(expected);
  });
});

describe("each agent's switch", () => {
  it.each([
    [
      "codex",
      ".codex/config.toml",
      '# mine\n[[skills.config]]\npath = "~/.agents/skills/a/SKILL.md"\nenabled = false\n',
    ],
    ["gemini", ".gemini/settings.json", '// mine\n{"skills": {"disabled": ["A"]}}\n'],
    [
      "opencode",
      ".config/opencode/opencode.json",
      '// mine\n{"permission": {"skill": {"*": "deny", "b": "allow",}}}\n',
    ],
    ["copilot", ".copilot/settings.json", '// mine\n{"disabledSkills": ["a"]}\n'],
    ["qwen", "project/.qwen/settings.json", '// mine\n{"skills": {"disabled": ["A"]}}\n'],
  ])("works for %s with a BOM and CRLF, and a torn file is a problem", async (id, file, text) => {
    const box = scratch();
    for (const name of ["a", "b"]) box.skill(name, "Does things.", { root: ROOT });
    box.write(file, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    expect(await listingOf(id, box.host)).toMatchObject({
      states: { a: "disabled by switch", b: "full" },
      problems: [],
    });
    const path = box.write(file, text.slice(0, -5));
    expect(await listingOf(id, box.host)).toMatchObject({ states: { a: "full", b: "full" }, problems: [{ path }] });
  });

  it("survives settings of any shape", async () => {
    const box = scratch();
    box.skill("a", "Does things.", { root: ROOT });
    const keys = [
      "skills",
      "permission",
      "disabledSkills",
      "enabledPlugins",
      "skillOverrides",
      "env",
      "model",
      "plugins",
    ];
    const inner = fc.dictionary(
      fc.constantFrom("disabled", "skill", "paths", "a", "a@b"),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const settings = fc.dictionary(fc.constantFrom(...keys), fc.oneof(fc.jsonValue({ maxDepth: 1 }), inner));
    const files = [".claude", ".gemini", ".qwen", ".copilot"].map((folder) => `${folder}/settings.json`);
    const property = fc.asyncProperty(settings, async (value) => {
      for (const file of [...files, "project/opencode.json", ".claude/plugins/installed_plugins.json"])
        box.write(file, value);
      for (const { id } of AGENTS) expect((await listingOf(id, box.host)).listing.tokens).toBeGreaterThanOrEqual(0);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("Codex", () => {
  it("lists namesakes side by side, under numbered roots", async () => {
    const box = scratch();
    box.write(".codex/config.toml", "skills.bundled.enabled = false\nfeatures.omit_skill_descriptions = false\n");
    for (const root of [ROOT, `project/${ROOT}`]) for (const name of ["a", "b"]) box.skill(name, "Does it.", { root });
    expect((await listingOf("codex", box.host)).listing.text.split("\n")).toEqual([
      "- a: Does it. (file: r1/a/SKILL.md)",
      "- b: Does it. (file: r1/b/SKILL.md)",
      "- a: Does it. (file: r0/a/SKILL.md)",
      "- b: Does it. (file: r0/b/SKILL.md)",
    ]);
  });

  it("takes the model from the newest session", async () => {
    const box = scratch();
    const turn = (model: string) => `${JSON.stringify({ type: "turn_context", payload: { model } })}\n`;
    box.write(".codex/sessions/2026/12/31/rollout-a.jsonl", turn("gpt-5.5"));
    box.write(".codex/sessions/2027/01/01/rollout-b.jsonl", turn("gpt-5.5") + turn("gpt-6.1-terra"));
    expect((await listingOf("codex", box.host)).listing.budgetTokens).toBe(10_000);
  });

  it("never spends more than the budget, or splits a character", () => {
    const line = fc.record({ name: fc.string(), description: fc.string({ unit: "grapheme" }), path: fc.string() });
    const property = fc.property(fc.array(line), fc.nat(200), (lines, budget) => {
      const kept = fitToBudget(lines, budget);
      const costs = lines.map((one, at) => (kept[at] === undefined ? 0 : lineTokens(one, kept[at])));
      expect(costs.reduce((a, b) => a + b, 0)).toBeLessThanOrEqual(budget);
      for (const [at, one] of lines.entries()) expect(one.description.slice(0, kept[at])).not.toMatch(/\p{Cs}/u);
    });
    fc.assert(property, { seed: 1 });
  });
});

it("Copilot CLI describes, then names, then only counts", async () => {
  const box = scratch();
  writeManySkills(box, ROOT, 600);
  const { listing } = await listingOf("copilot", box.host);
  const absent = listing.rows.filter(({ shown }) => shown === "absent").length;
  expect(new Set(listing.rows.map(({ shown }) => shown))).toEqual(new Set(["full", "name", "absent"]));
  expect(listing.text).toMatch(new RegExp(`\\.\\.\\. and ${absent} more$`));
});

it("Cursor is a labelled estimate that covers every folder of a workspace", async () => {
  const box = scratch();
  box.skill("home", "Of the user.");
  box.skill("second", "Of another folder.", { root: `second/${ROOT}` });
  box.skill("manual", "Typed only.", { extra: "disable-model-invocation: true\n" });
  const { states, listing } = await listingOf("cursor", { ...box.host, otherProjects: [box.path("second")] });
  expect(states).toEqual({ home: "full", second: "full", manual: "disabled by author" });
  expect(listing).toMatchObject({ estimated: true, budgetTokens: 4000 });
});

it.each([
  ["plain", 5],
  ["整理 é", 6],
  ["⚠️👨‍👩‍👧🇯🇵1️⃣", 8],
  ["e\u0301\n", 1],
])("the width of %j is %i", (text, width) => expect(displayWidth(text)).toBe(width));

it("sorts names as the collator would", () => {
  const names = fc.array(fc.string({ unit: fc.constantFrom(..."aAbB09-_./ :+é"), maxLength: 4 }));
  const property = fc.property(names, (all) => {
    expect(sortedByLocale(all, (name) => name)).toEqual(all.toSorted((a, b) => a.localeCompare(b, "en")));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it("matches wildcards as a regular expression would", () => {
  const text = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  const property = fc.property(text("ab*"), text("ab"), (pattern, name) => {
    expect(matchesWildcard(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
