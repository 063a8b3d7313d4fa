import { describe, expect, it } from "vitest";
import { doctorReport } from "../../src/library/doctor";
import { crowdedHome, USED } from "./support/crowded-home";
import { claudeHistory, type ParkingHome, parkingHome } from "./support/parking-home";

async function reportOf(box: ParkingHome, agent = "claude") {
  const [report] = (await doctorReport(box.host, { agents: [agent] })).agents;
  const described = report.skills.filter((row) => row.shown === "full" && row.scope !== "builtin");
  return { ...report, described: described.map(({ name }) => name).sort() };
}

function crowded() {
  const box = parkingHome();
  crowdedHome(box);
  return box;
}

describe("park --fit", () => {
  it("is the doctor's first advice, halves a listing of partly used plugins, and is taken back whole", async () => {
    const box = crowded();
    const files = box.files();
    const before = await reportOf(box);
    const { effects, failures } = await box.run({ action: "park", fit: {} });
    const after = await reportOf(box);

    const saved = (before.listing.tokens - after.listing.tokens).toLocaleString("en");
    expect(before.advice[0]).toMatchObject({ kind: "park-fit", message: expect.stringContaining(`saves ${saved} `) });
    expect([effects[0].tokensAfter, failures]).toEqual([after.listing.tokens, []]);
    expect(after.listing.tokens).toBeLessThan(before.listing.tokens / 2);
    expect(after.described).toEqual([...USED, "skill-router"].sort());
    expect(Object.values(box.settings().enabledPlugins)).not.toContain(false);
    expect(await box.hook("claude", "use the job-7 skill")).toContain(":job-7");

    expect([await box.drift(), after.advice.map(({ kind }) => kind).includes("park-fit")]).toEqual([[], false]);
    expect((await box.run({ action: "park", fit: {} })).steps).toEqual([]);
    const back = await box.run({ action: "disconnect" });
    expect([back.effects[0].tokensAfter, box.files()]).toEqual([before.listing.tokens, files]);
  });

  it("reaches a chosen size, and then a smaller one, with the skills in use still described", async () => {
    const box = crowded();
    for (const tokens of [8000, 5000]) {
      await box.run({ action: "park", fit: { tokens } });
      const { listing, described } = await reportOf(box);
      expect(listing.tokens).toBeLessThanOrEqual(tokens);
      expect(listing.tokens).toBeGreaterThan(tokens - 300);
      expect(described).toEqual(expect.arrayContaining([...USED, "skill-router"]));
    }
    await box.run({ action: "unpark", all: true });
    expect(box.settings().skillListingBudgetFraction).toBeUndefined();
  });

  it("fails on a size that cannot be reached, and parks no skill in use for it", async () => {
    const box = crowded();
    const { failures } = await box.run({ action: "park", fit: { tokens: 100 } });
    expect(failures).toEqual([expect.stringMatching(/cannot get down to 100 tokens.* still cost [\d,]+\./)]);
    expect((await reportOf(box)).described).toEqual(expect.arrayContaining(USED));
  });

  it("says once, on stderr, that a size cannot be reached", async () => {
    const { stdout, stderr, code } = await crowded().skrt(["park", "--fit", "100", "--dry-run"]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.not.stringContaining("cannot get down") });
    expect(stderr.match(/cannot get down/g)).toHaveLength(1);
  });

  it("needs a size where there is no history, and then parks the costliest first and never a pinned skill", async () => {
    const box = parkingHome();
    box.write(".skrt/config.json", { embedder: "off", pinned: ["pinned"] });
    for (const [name, times] of Object.entries({ short: 1, long: 40, pinned: 41 }))
      box.skill(name, "Does a job well. ".repeat(times), { root: ".gemini/skills" });
    expect(await box.run({ action: "park", fit: {} })).toMatchObject({
      steps: [],
      text: expect.stringContaining("no history"),
    });
    const tokens = (await reportOf(box, "gemini")).listing.tokens - 1;
    await box.run({ action: "park", fit: { tokens } });
    expect(box.settings(".gemini/settings.json").skills.disabled).toEqual(["long"]);
  });

  it("sets no budget where switches are enough", async () => {
    const box = parkingHome();
    box.install();
    claudeHistory(box, 3, ["changelog"]);
    expect((await box.run({ action: "park", fit: {} })).text).toMatch(/covers only the last \d of the 30 days/);
    expect(box.settings()).not.toHaveProperty("skillListingBudgetFraction");
    expect(await box.offers("claude")).toEqual(["pdf-forms", "sql-review"]);
  });

  it("takes a size and no names", async () => {
    const { code, stderr } = await parkingHome().skrt(["park", "--fit", "pdf"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("a size in tokens")]);
  });
});

describe("a plan that the agent's settings would cancel", () => {
  it.each([
    { skillOverrides: { changelog: "hidden" } },
    { cleanupPeriodDays: 0 },
    { hooks: { PreToolUse: [{ matcher: { tool: "Bash" }, hooks: [] }] } },
  ])("is refused when Claude Code skips a file with %j", async (settings) => {
    const box = parkingHome();
    box.install();
    box.write(".claude/settings.json", settings);
    const files = box.files();
    await expect(box.run({ action: "park", names: ["pdf-forms"] })).rejects.toThrow("skips all of");
    await expect(box.run({ action: "connect" })).rejects.toThrow("skips all of");
    expect(box.files()).toEqual(files);
  });

  it("fails, and shows as drift, while Codex's hooks are off", async () => {
    const box = parkingHome();
    box.write(".codex/config.toml", "[features]\nhooks = false\n");
    expect((await box.run({ action: "connect" })).failures).toEqual([expect.stringContaining("hooks = false")]);
    expect((await reportOf(box, "codex")).drift).toMatchObject([{ message: expect.stringContaining("hooks = false") }]);
  });

  it("parks nothing in OpenCode under a later rule that allows everything", async () => {
    const box = parkingHome();
    box.install(".config/opencode/skills");
    box.write(".config/opencode/opencode.json", { permission: { skill: { other: "deny" }, "*": "allow" } });
    const { steps, text } = await box.run({ action: "park", names: ["pdf-forms"] });
    expect([steps, text]).toEqual([[], expect.stringContaining('"*" comes after "skill"')]);
  });
});
