import { describe, expect, it } from "vitest";
import { type Scratch, scratch } from "../support/scratch";
import { writeManySkills, writeOddSkills } from "../support/skill-sets";
import { type Prediction, predict } from "./support/predict";
import { runClient } from "./support/run-client";

const ROOT = ".claude/skills";

/** We predict twice: before the client has ever run, and once its transcript has the built-ins' words. */
async function expectExact(box: Scratch, options: { model?: string; cwd?: string; env?: Record<string, string> } = {}) {
  const before = await predict("claude", box, options);
  const sent = await runClient("claude", box, { ...options, args: options.model ? ["--model", options.model] : [] });
  const after = await predict("claude", box, { ...options, model: undefined });
  expect(after.listing.text.split("\n")).toEqual(sent.listing.split("\n"));
  const lines = before.listing.text.split("\n");
  expect(sent.listing.split("\n").filter((line) => lines.includes(line))).toEqual(lines);
  expect(countShown(before, "full")).toBe(countShown(after, "full"));
  expect(before.listing.tokens).toBe(after.listing.tokens);
  return after;
}

const countShown = ({ skills }: Prediction, shown: string) => skills.filter((skill) => skill.shown === shown).length;

describe("Claude Code, character for character", () => {
  it("under budget, with odd files in odd places", async () => {
    const box = scratch();
    writeOddSkills(box, ROOT);
    expect((await expectExact(box)).skills.filter(({ reason }) => reason === "budget")).toEqual([]);
  });

  it.each([undefined, "claude-sonnet-4-5", "claude-opus-4-6[1m]", "claude-opus-4-7"])(
    "over budget on %s",
    async (model) => {
      const box = scratch();
      const names = writeManySkills(box, ROOT, 150);
      const used = (at: number) => ({ usageCount: at + 1, lastUsedAt: Date.now() - at * 86_400_000 });
      box.write(".claude.json", {
        skillUsage: Object.fromEntries(names.slice(-30).map((name, at) => [name, used(at)])),
      });
      expect(countShown(await expectExact(box, { model }), "name")).toBeGreaterThan(0);
    },
  );

  it.each([
    { skillListingBudgetFraction: 0.004, skillListingMaxDescChars: 200 },
    { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: "9000" } },
    { env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: "1" } },
    { model: "claude-sonnet-4-5[1m]" },
    { model: "local-model", env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: "400000" } },
    { disableBundledSkills: true },
    { skillListingBudgetFraction: 2, skillOverrides: { "task-0": "off" } },
  ])("with the settings %j", async (settings) => {
    const box = scratch();
    writeManySkills(box, ROOT, 200);
    box.write(".claude/settings.json", settings);
    expect(countShown(await expectExact(box), "name")).toBeGreaterThan(0);
  });

  it("cuts nothing at the budget that we advise", async () => {
    const box = scratch();
    writeManySkills(box, ROOT, 150);
    const { stdout } = await box.skrt(["check", "--budget", "--agent", "claude"]);
    box.write(".claude/settings.json", `{${/"skillListingBudgetFraction": [\d.]+\d/.exec(stdout)?.[0]}}`);
    expect((await expectExact(box)).skills.filter(({ reason }) => reason === "budget")).toEqual([]);
  });

  it("with project skills, commands and overrides, from a subfolder", async () => {
    const box = scratch();
    for (const name of ["both", "short", "hidden", "off", "back-on", "simplify"]) box.skill(name, `User ${name}.`);
    for (const name of ["both", "far", "near"]) box.skill(name, `Root ${name}.`, { root: "project/.claude/skills" });
    box.skill("near", "Nearer.", { root: "project/sub/.claude/skills" });
    box.write(".claude/commands/ns/deep.md", "---\nname: alias\ndescription: Nested command.\n---\n");
    box.write(".claude/commands/both.md", "Loses to the skill.");
    box.write(".claude/commands/folder/SKILL.md", "A folder command.");
    box.write(".claude/commands/blank.md", "");
    box.write("project/.claude/commands/a-first.md", "# From its heading\n");
    const skillOverrides = { short: "name-only", hidden: "user-invocable-only", off: "off", "back-on": "off" };
    box.write(".claude/settings.json", { skillOverrides: { ...skillOverrides, loop: "off", run: "name-only" } });
    box.write("project/.claude/settings.json", { skillOverrides: { far: "off" } });
    box.write("project/.claude/settings.local.json", { skillOverrides: { "back-on": "on", near: "off" } });
    box.write("project/sub/.claude/settings.local.json", { skillOverrides: { "ns:deep": "name-only", near: "on" } });
    await expectExact(box, { cwd: box.path("project/sub") });
  });

  it("with plugins of every layout", async () => {
    const box = scratch();
    const cache = (name: string) => `.claude/plugins/cache/market/${name}/2.0.0`;
    const install = (name: string) => [`${name}@market`, [{ scope: "user", installPath: box.path(cache(name)) }]];
    const names = ["tools", "part", "lone", "idle", "extra"];
    const offer = (name: string) =>
      name === "part"
        ? { name, source: "./", strict: false, skills: ["./skills/mine"] }
        : { name, source: `./${name}` };
    const location = box.path(".claude/plugins/marketplaces/market");
    box.write(`${location}/.claude-plugin/marketplace.json`, {
      name: "market",
      owner: { name: "x" },
      plugins: names.map(offer),
    });
    box.write("local/.claude-plugin/marketplace.json", {
      name: "local",
      owner: { name: "x" },
      plugins: [offer("live")],
    });
    const lastUpdated = new Date().toISOString();
    box.write(".claude/plugins/known_marketplaces.json", {
      market: { source: { source: "github", repo: "example/market" }, installLocation: location, lastUpdated },
      local: {
        source: { source: "directory", path: box.path("local") },
        installLocation: box.path("local"),
        lastUpdated,
      },
    });
    const plugins = { ...Object.fromEntries(names.map(install)), "live@local": install("live")[1] };
    box.write(".claude/plugins/installed_plugins.json", { version: 2, plugins });
    const enabled = ["tools@market", "part@market", "live@local", "lone@market", "extra@market"];
    box.write(".claude/settings.json", {
      enabledPlugins: Object.fromEntries(enabled.map((id) => [id, true])),
      skillOverrides: { "kit:pdf": "off" },
    });

    box.skill("pdf", "The user's own.");
    box.write(`${cache("tools")}/.claude-plugin/plugin.json`, { name: "kit" });
    for (const name of ["pdf", "Zip", "a_b"]) box.skill(name, "From a plugin.", { root: `${cache("tools")}/skills` });
    box.skill("stale", "An older version.", { root: ".claude/plugins/cache/market/tools/1.0.0/skills" });
    box.write(`${cache("tools")}/skills/folder/SKILL.md`, "---\nname: alias\ndescription: Has an alias.\n---\n");
    box.write(`${cache("tools")}/skills/silent/SKILL.md`, "No description.");
    box.write(`${cache("tools")}/commands/ship.md`, "---\ndescription: A plugin's command.\n---\n");
    box.write(`${cache("tools")}/commands/ns/deep.md`, "---\nname: other\ndescription: A nested one.\n---\n");
    for (const name of ["mine", "theirs"]) box.skill(name, "Of one repository.", { root: `${cache("part")}/skills` });
    box.write(`${cache("lone")}/SKILL.md`, "---\nname: solo\ndescription: At the root.\n---\n");
    box.skill("asleep", "Not enabled.", { root: `${cache("idle")}/skills` });
    box.write(`${cache("extra")}/.claude-plugin/plugin.json`, { name: "extra", skills: ["./more"] });
    for (const folder of ["skills", "more"])
      box.skill(`in-${folder}`, "Named.", { root: `${cache("extra")}/${folder}` });
    box.skill("fresh", "Read in place.", { root: "local/live/skills" });
    box.skill("fresh", "The cached copy.", { root: `${cache("live")}/skills` });
    box.write(`${ROOT}/bundle/.claude-plugin/plugin.json`, { name: "bundle" });
    box.skill("packed", "Among the skills.", { root: `${ROOT}/bundle/skills` });
    box.skill("bundle", "Beside a manifest.");

    expect((await expectExact(box)).listing.text).toContain("- live:fresh: Read in place.");
  });

  it("counts the tokens that /context shows", async () => {
    const box = scratch();
    // With wide characters, /context itself misjudges which descriptions an overflowing listing keeps.
    for (let at = 0; at < 150; at++) box.skill(`task-${at}`, "Résumé <of> work. ".repeat(1 + ((at * 7) % 30)));
    const { stdout } = await runClient("claude", box, {
      prompt: "/context",
      args: ["--output-format", "stream-json", "--verbose"],
    });
    const events = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const shown: { name: string; tokens: number }[] = events.find((event) => event.context_usage).context_usage.skills;
    const ours = await predict("claude", box);
    const tokens = new Map(ours.skills.map((skill) => [skill.name, skill.context_tokens]));
    expect(shown.length).toBeGreaterThan(150);
    expect(shown.map(({ name }) => [name, tokens.get(name)])).toEqual(shown.map(({ name, tokens }) => [name, tokens]));
    expect(ours.listing.tokens).toBe(shown.reduce((total, skill) => total + skill.tokens, 0));
  });
});

it("believes the transcript of a session whose budget we could not know", async () => {
  const box = scratch();
  writeManySkills(box, ROOT, 30);
  const sent = await runClient("claude", box, { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: "9000" } });
  const [{ listing }] = (await box.json(["doctor", "--json", "--agent", "claude"])).agents;
  expect(listing).toMatchObject({ text: sent.listing, changed: expect.stringContaining("has changed") });
  expect(listing.descriptions_cut).toBeGreaterThan(10);
});
