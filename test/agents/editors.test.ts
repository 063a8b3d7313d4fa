import { describe, expect, it } from "vitest";
import { agentById } from "../../src/agents";
import { listingOf } from "../support/listing";
import { scratch } from "../support/scratch";
import { writeManySkills } from "../support/skill-sets";

describe("Cursor", () => {
  it.each([
    [5, ["full"]],
    [60, ["cut"]],
    [400, ["name", "absent"]],
  ])("fits %i skills into 4,000 tokens as %j", async (count, kinds) => {
    const box = scratch();
    for (let at = 0; at < count; at++) box.skill(`task-${at}`, "A long description. ".repeat(20).trim());
    const { listing } = await listingOf("cursor", box.host);
    expect([...new Set(listing.rows.map(({ shown }) => shown))]).toEqual(kinds);
    expect(listing).toMatchObject({ estimated: true, budgetTokens: 4000 });
    expect(listing.tokens).toBeLessThan(4000);
    if (count > 5) expect(listing.tokens).toBeGreaterThan(3700);
  });

  it("loads the newest whole download of a marketplace's plugin", async () => {
    const box = scratch();
    for (const version of ["whole", "partial"])
      box.skill(version, "A skill.", { root: `.cursor/plugins/cache/shop/kit/${version}/skills` });
    box.write(".cursor/plugins/cache/shop/kit/whole/.cache-complete", "");
    expect((await listingOf("cursor", box.host)).inventory.entries).toMatchObject([
      { name: "whole", plugin: "kit@shop" },
    ]);
  });
});

describe("VS Code", () => {
  const LOCAL = { "chat.defaultToCopilotHarness": false };

  it("follows Copilot CLI by default, with twice the budget", async () => {
    const box = scratch();
    writeManySkills(box, ".agents/skills", 200);
    box.skill("claudes", "Not read by this harness.");
    box.write(".copilot/settings.json", { disabledSkills: ["task-0"] });
    const { listing, states } = await listingOf("vscode", box.host);
    expect([states["task-0"], states.claudes]).toEqual(["disabled by switch", undefined]);
    expect(listing).toMatchObject({ budgetTokens: 7500, budgetAdvice: expect.stringContaining("skillCharBudget") });
  });

  it("in the Local harness, names a skill after its folder, prefers .agents, and covers the whole workspace", async () => {
    const box = scratch();
    box.write("project/.vscode/settings.json", LOCAL);
    box.write(".claude/skills/folder/SKILL.md", "---\nname: Not The_Folder\ndescription: Loads <b>well</b>.\n---\n");
    for (const root of [".github", ".agents"]) box.skill("twin", `From ${root}.`, { root: `second/${root}/skills` });
    const { listing } = await listingOf("vscode", { ...box.host, otherProjects: [box.path("second")] });
    expect(listing.text).toContain("<name>folder</name>\n<description>Loads well.</description>");
    expect(listing.text.match(/From \.\w+/g)).toEqual(["From .agents"]);
    expect(listing).toMatchObject({ estimated: true, budgetTokens: null });
  });

  it.each([
    ["the Local harness", { VSCODE_PID: "1" }, false],
    ["the Copilot harness", { COPILOT_CLI: "1", AI_AGENT: "github_copilot_vscode_agent" }, false],
    ["Copilot CLI", { COPILOT_CLI: "1" }, true],
  ])("knows its hook under %s", (_, env, isForeign) =>
    expect(agentById("vscode").hook.isForeign?.(env, {})).toBe(isForeign),
  );
});
