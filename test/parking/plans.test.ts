import { existsSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY_MS } from "../../src/base/time";
import { doctorReport } from "../../src/library/doctor";
import { applyPlan, connectionStatus, makePlan, type PlanRequest } from "../../src/library/parking";
import { arrivalOf } from "../../src/parking/plan/unused";
import { daysAgo } from "../support/transcripts";
import { AGENT_HOMES, backdate, claudeHistory, parkingHome, SKILLS } from "./support/parking-home";

const park = (...names: string[]) => ({ action: "park", names }) as const;

const readRules = (box: ReturnType<typeof parkingHome>) =>
  box.settings().permissions.allow.filter((rule: string) => rule.startsWith("Read"));

describe("park", () => {
  it("uses each agent's own switch, connects it, and is undone to the byte", async () => {
    const box = parkingHome();
    box.find(...AGENT_HOMES);
    box.install(".agents/skills");
    box.install();
    box.write(".gemini/settings.json", '\uFEFF{\r\n\t// mine\r\n\t"hooks": {"BeforeAgent": [{"hooks": []}]}\r\n}');
    const before = box.files();
    const plan = await box.run(park("pdf-forms"));

    expect(box.settings().skillOverrides).toEqual({ "pdf-forms": "name-only" });
    expect(box.read(".codex/config.toml")).toMatch(
      /^\[\[skills.config]]\npath = ".*pdf-forms.*SKILL.md"\nenabled = false\n$/,
    );
    expect(box.read(".gemini/settings.json")).toMatch(
      /\/\/ mine.*BeforeAgent.*--agent gemini.*"disabled": \[\s*"pdf-forms"/s,
    );
    expect(box.settings(".config/opencode/opencode.json").permission).toEqual({ skill: { "pdf-forms": "deny" } });
    expect(box.settings(".copilot/settings.json")).toEqual({ disabledSkills: ["pdf-forms"] });
    expect(box.settings(".qwen/settings.json").skills).toEqual({ disabled: ["pdf-forms"] });
    expect(box.read(".qwen/skills/skill-router/SKILL.md")).toContain("query --agent qwen");
    expect(plan.text).toMatch(/in Cursor, because .*--move/);

    await box.run({ action: "undo" });
    expect(box.files()).toEqual(before);
    expect(existsSync(box.path(".skrt/program"))).toBe(false);
  });

  it("predicts the listing that the next plan starts from", async () => {
    const box = parkingHome();
    box.find(...AGENT_HOMES);
    box.install(".agents/skills");
    const totals = (
      plan: { effects: { agent: string; tokensBefore: number; tokensAfter: number }[] },
      key: "tokensBefore" | "tokensAfter",
    ) => Object.fromEntries(plan.effects.map((effect) => [effect.agent, effect[key]]));
    for (const request of [park("pdf-forms", "changelog"), { ...park("sql-review"), move: true }]) {
      const plan = await box.run(request);
      const undo = await box.run({ action: "undo" });
      expect(totals(undo, "tokensBefore")).toEqual(totals(plan, "tokensAfter"));
      expect(totals(undo, "tokensAfter")).toEqual(totals(plan, "tokensBefore"));
    }
  });

  it("counts descriptions won back, not tokens saved, while the listing overflows", async () => {
    const box = parkingHome();
    const names = Array.from({ length: 120 }, (_, at) => `skill-${100 + at}`);
    for (const name of names) box.skill(name, "word ".repeat(60));
    const [effect] = (await makePlan(box.host, park(...names.slice(0, 10)))).effects;
    // Some of the room goes to the router skill and to the built-ins that were cut.
    expect(effect?.descriptionsWonBack).toBeGreaterThan(5);
    expect(Math.abs((effect?.tokensBefore ?? 0) - (effect?.tokensAfter ?? 0))).toBeLessThan(120);
  });

  it("hides with a Read rule for that skill alone, and keeps a rule that the user had", async () => {
    const box = parkingHome();
    box.install();
    const own = { permissions: { allow: ["Read(~/.claude/skills/changelog/**)"] } };
    box.write(".claude/settings.json", own);
    await box.run(park("pdf-forms"));
    await box.run({ ...park("pdf-forms", "changelog"), hide: true });
    expect(box.settings().skillOverrides).toEqual({
      "pdf-forms": "user-invocable-only",
      changelog: "user-invocable-only",
    });
    expect(readRules(box)).toEqual([...own.permissions.allow, "Read(~/.claude/skills/pdf-forms/**)"]);
    await box.run({ action: "disconnect" });
    expect(box.settings()).toEqual(own);
  });

  it("changes nothing for a skill that is disabled or dormant, and says so", async () => {
    const box = parkingHome();
    box.install();
    box.skill("manual", "By hand.", { extra: "disable-model-invocation: true\n" });
    box.skill("sleeper", "Later.", { extra: "paths: src/*.rs\n" });
    box.write(".claude/settings.json", { skillOverrides: { changelog: "off" } });
    const before = box.files();
    const { stdout, code } = await box.skrt(["park", "manual", "sleeper", "changelog", "--yes"]);
    expect(stdout).toMatch(/manual .* disabled.*\n.*sleeper .* dormant.*\n.*changelog .* disabled/);
    expect([code, box.files()]).toEqual([0, before]);
  });

  it("does not hit a project's skill by accident", async () => {
    const box = parkingHome();
    const [own = ""] = box.install();
    box.skill("pdf-forms", "The project's own.", { root: "project/.claude/skills" });
    box.skill("deploy", "Ship it.", { root: "project/.claude/skills" });
    await expect(box.run(park("pdf-forms"))).rejects.toThrow(/2 different skills/);
    expect((await box.run(park(own))).text).toMatch(/would also hit/);
    await box.run(park("deploy"));
    expect(box.settings().skillOverrides).toBeUndefined();
    expect(box.settings("project/.claude/settings.local.json")).toEqual({ skillOverrides: { deploy: "name-only" } });
  });

  it.skipIf(process.platform === "win32")("opens no folder that a linked SKILL.md merely leads into", async () => {
    const box = parkingHome();
    const notes = box.write("private/notes.md", "---\ndescription: Notes.\n---\n");
    box.find(".claude/skills/mine", "project/.claude/skills/theirs");
    symlinkSync(notes, box.path(".claude/skills/mine/SKILL.md"));
    symlinkSync(box.write("private/diary.md", "Dear diary"), box.path("project/.claude/skills/theirs/SKILL.md"));
    expect((await box.run({ ...park("mine", "theirs"), hide: true })).text).toContain("links out of the project");
    expect(readRules(box)).toEqual(["Read(~/.claude/skills/mine/**)", "Read(~/private/notes.md)"]);
  });

  it("takes a project's byte-equal copies for the one skill that was named", async () => {
    const box = parkingHome();
    box.find(".copilot");
    for (const root of ["project/.claude/skills", "project/.agents/skills"]) box.install(root);
    await box.run(park("pdf-forms"));
    expect(box.settings(".copilot/settings.json").disabledSkills).toEqual(["pdf-forms"]);
  });

  it("goes on with the other agents when one's file is broken, names it, and exits 1", async () => {
    const box = parkingHome();
    box.install(".agents/skills");
    box.find(".qwen");
    box.write(".gemini/settings.json", '{"skills": ');
    const before = box.files();
    const { code, stderr } = await box.skrt(["park", "pdf-forms", "--yes"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Gemini CLI is left out: .*settings\.json/)]);
    expect(box.settings(".qwen/settings.json").skills.disabled).toEqual(["pdf-forms"]);
    await expect(box.run({ ...park("changelog"), agents: ["gemini"] })).rejects.toThrow(/settings\.json/);
    await box.run({ action: "undo" });
    expect(box.files()).toEqual(before);
  });

  it("leaves nothing for check or doctor to fault in the router skills of agents that share folders", async () => {
    const box = parkingHome();
    box.find(...AGENT_HOMES);
    await box.run({ action: "connect" });
    expect((await box.json(["check", "--json"])).problems).toEqual([]);
    expect((await box.skrt(["doctor"])).stdout).not.toMatch(/Duplicates|Shadowed/);
  });

  it("switches a plugin off, names what goes with it, and still offers its skills", async () => {
    const box = parkingHome();
    const folder = ".claude/plugins/cache/market/tools/1.0.0";
    const [pdf = ""] = box.install(`${folder}/skills`);
    box.write(`${folder}/hooks/hooks.json`, { hooks: { Stop: [] } });
    box.write(`${folder}/.mcp.json`, { mcpServers: { tracker: {} } });
    box.write(`${folder}/commands/ship.md`, "---\ndescription: Ship\n---\n");
    box.write(".claude/plugins/installed_plugins.json", {
      plugins: { "tools@market": [{ installPath: box.path(folder) }] },
    });
    box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true, "other@market": true } });
    const before = box.files();
    expect((await box.run(park("tools:pdf-forms"))).text).toContain("park --plugin tools@market");
    const plan = await box.run({ action: "park", plugins: ["tools"] });
    expect(plan.text).toContain("hooks (Stop); MCP servers (tracker); commands (ship)");
    expect(box.settings().enabledPlugins).toEqual({ "tools@market": false, "other@market": true });
    expect(await box.hook("claude", "pdf-forms")).toContain(pdf);
    await box.run({ action: "unpark", plugins: ["tools@market"] });
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });

  it("brings a parked plugin back when one of its skills is unparked along with others", async () => {
    const box = parkingHome();
    const folder = ".claude/plugins/cache/market/tools/1.0.0";
    const lint = box.skill("lint", "Lints.", { root: `${folder}/skills` });
    const own = box.install();
    box.write(".claude/plugins/installed_plugins.json", {
      plugins: { "tools@market": [{ installPath: box.path(folder) }] },
    });
    box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true } });
    await box.run({ ...park(...own), plugins: ["tools"] });
    const { title, text } = await box.run({ action: "unpark", names: [lint, ...own] });
    expect([title, await box.offers("claude")]).toEqual(["Unpark 3 skills and 1 plugin in Claude Code", []]);
    expect(text).not.toContain("Nothing changes");
  });

  it("installs the router skill beside a skill-router of the user's", async () => {
    const box = parkingHome();
    box.skill("skill-router", "Mine, from the Go tool.");
    const before = box.files();
    await box.run({ action: "connect" });
    expect(box.files()).toMatchObject(before);
    expect(box.read(".claude/skills/skill-router-skrt/SKILL.md")).toContain("name: skill-router-skrt");
    expect((await box.run(park("skill-router-skrt"))).steps).toEqual([]);
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });

  it("only shows the plan with --dry-run, or with no terminal and no --yes", async () => {
    const box = parkingHome();
    box.install();
    const before = box.files();
    const shown = await box.skrt(["park", "pdf-forms"], { input: "y\n" });
    expect(shown.stdout).toMatch(/skillOverrides.pdf-forms = "name-only".*tokens before.*next session.*\/context/s);
    expect(await box.json(["park", "pdf-forms", "--dry-run", "--yes", "--json"])).toMatchObject({
      applied: false,
      effects: [{ agent: "claude" }],
    });
    expect(box.files()).toEqual(before);
  });
});

describe("park --unused", () => {
  it("spares what is used, pinned, new, or named like a project's skill", async () => {
    const box = parkingHome();
    for (const file of [...box.install(), box.skill("deploy", "Mine."), box.skill("old", "Old.")]) backdate(file, 90);
    box.skill("new", "New.");
    backdate(box.skill("deploy", "The project's.", { root: "project/.claude/skills" }), 90);
    backdate(box.skill("lint", "The project's.", { root: "project/.claude/skills" }), 90);
    box.write(".skrt/config.json", { embedder: "off", pinned: ["changelog"] });
    claudeHistory(box, 45, ["sql-review"]);
    await box.run({ action: "park", unusedDays: 30 });
    expect(Object.keys(box.settings().skillOverrides)).toEqual(["old", "pdf-forms"]);
  });

  it("spares a skill named like one of another project that the agent works in, and warns when it is named", async () => {
    const box = parkingHome();
    for (const file of box.install()) backdate(file, 90);
    box.skill("changelog", "That project's.", { root: "other/.claude/skills" });
    claudeHistory({ ...box, cwd: box.path("other") }, 45, []);
    await box.run({ action: "park", unusedDays: 30 });
    expect(Object.keys(box.settings().skillOverrides)).toEqual(["pdf-forms", "sql-review"]);
    expect((await box.run(park("changelog"))).text).toMatch(/also reaches ~.other.*changelog/);
  });

  it("does not take an updated skill for a new one, if it was used before the period", async () => {
    const box = parkingHome();
    box.install();
    box.write(".claude.json", { skillUsage: { changelog: { usageCount: 1, lastUsedAt: Date.parse(daysAgo(50)) } } });
    await box.run({ action: "park", unusedDays: 30 });
    expect(Object.keys(box.settings().skillOverrides)).toEqual(["changelog"]);
  });

  it("does not take an old skill for a new one because it was edited or pulled", async () => {
    const box = parkingHome();
    const [pulled = ""] = box.install();
    claudeHistory(box, 45, []);
    backdate(pulled, -34);
    const later = { ...box.host, now: () => Date.now() + 35 * DAY_MS };
    expect((await makePlan(later, { action: "park", unusedDays: 30 })).title).toBe("Park 3 skills in Claude Code");
  });

  it.each([
    ["copied with its old times", { born: 100, changed: 100, modified: 5, written: 5, setUp: 1 }, 100],
    ["moved here, or copied on macOS", { born: 5, changed: 100, modified: 5, written: 5, setUp: 1 }, 100],
    ["pulled", { born: 5, changed: 100, modified: 100, written: 100, setUp: 1 }, 5],
    ["restored with the agent's folder", { born: 100, changed: 100, modified: 5, written: 5, setUp: 100 }, 5],
    ["on a disk that records no births", { born: 0, changed: 100, modified: 5, written: 7, setUp: 0 }, 7],
  ])("dates a skill that was %s", (_, { born, changed, modified, written, setUp }, day) => {
    const folder = { birthtimeMs: born * DAY_MS, ctimeMs: changed * DAY_MS, mtimeMs: modified * DAY_MS };
    expect(arrivalOf(folder, written * DAY_MS, setUp * DAY_MS)).toBe(day * DAY_MS);
  });

  it("parks nothing while history of the period cannot be read", async () => {
    const box = parkingHome();
    for (const file of box.install()) backdate(file, 90);
    claudeHistory(box, 45, []);
    box.write(".claude.json", '{"skillUsage": {"changelog": ');
    expect(await box.run({ action: "park", unusedDays: 30 })).toMatchObject({
      steps: [],
      text: expect.stringContaining(".claude.json"),
    });
  });

  it("needs history that covers the period", async () => {
    const box = parkingHome();
    for (const file of box.install()) backdate(file, 90);
    expect((await box.run({ action: "park", unusedDays: 30 })).text).toContain("no history");
    claudeHistory(box, 10, []);
    expect(await box.run({ action: "park", unusedDays: 30 })).toMatchObject({
      steps: [],
      text: expect.stringContaining("--days 10"),
    });
    expect((await box.run({ action: "park", unusedDays: 10 })).title).toBe("Park 3 skills in Claude Code");
  });
});

describe.skipIf(process.platform === "win32")("park --move", () => {
  it("shelves a folder with its links, connects every agent that read it, and moves all back", async () => {
    const box = parkingHome();
    box.find(".cursor", ".claude/skills", ".vscode");
    box.install(".agents/skills");
    symlinkSync("../../.agents/skills/pdf-forms", box.path(".claude/skills/pdf-forms"));
    const before = box.files();
    const plan = await box.run({ ...park("pdf-forms"), move: true, agents: ["cursor"] });
    expect(plan.text).toMatch(/Claude Code, Cursor and Copilot in VS Code.*best effort/s);
    expect(existsSync(box.path(".agents/skills/pdf-forms"))).toBe(false);
    expect(box.settings(".cursor/hooks.json").version).toBe(1);
    expect(await box.hook("cursor", "pdf-forms")).toContain(box.path(".skrt/shelf/agents-skills/pdf-forms/SKILL.md"));
    expect(await box.hook("vscode", "pdf-forms")).toContain("Steps.");
    await box.run({ action: "unpark", names: ["pdf-forms"] });
    expect(readlinkSync(box.path(".claude/skills/pdf-forms"))).toBe("../../.agents/skills/pdf-forms");
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });

  it("lets a shelved skill be disabled, for good", async () => {
    const box = parkingHome();
    box.find(".cursor");
    box.install(".codex/skills");
    await box.run({ ...park("pdf-forms"), move: true });
    expect((await box.run(park("pdf-forms"))).text).toContain("on the shelf already");
    await box.run({ action: "disable", names: ["pdf-forms"], agents: ["codex"] });
    const inCodex = async () =>
      (await box.json(["doctor", "--json", "--agent", "codex", "--only", "unlisted"])).agents[0];
    expect([await box.hook("codex", "pdf-forms"), await box.hook("codex", "use $pdf-forms")]).toEqual(["", ""]);
    expect(await box.hook("cursor", "pdf-forms")).toContain("pdf-forms");
    expect((await inCodex()).skills).toMatchObject([{ name: "pdf-forms", reason: "disabled" }]);
    await box.run({ action: "unpark", all: true });
    expect((await inCodex()).skills).toMatchObject([
      { path: box.path(".codex/skills/pdf-forms/SKILL.md"), reason: "disabled" },
    ]);
  });

  it("foretells each listing where copies and router skills shadow one another, or a switch holds too", async () => {
    const box = parkingHome();
    box.find(".gemini", ".config/opencode");
    for (const root of [".agents/skills", ".claude/skills", ".codex/skills"]) box.install(root);
    const requests: PlanRequest[] = [
      park("changelog"),
      { ...park("pdf-forms", "changelog"), move: true, agents: ["gemini"] },
      { action: "disable", names: ["pdf-forms"], agents: ["gemini"] },
      { action: "disconnect" },
    ];
    for (const request of requests) {
      const { effects } = await box.run(request);
      const { agents } = await doctorReport(box.host);
      for (const { agent, tokensAfter } of effects) {
        const real = agents.find((each) => each.agent === agent)?.listing.tokens ?? 0;
        // Copies differ in the length of their paths.
        expect(Math.abs(tokensAfter - real), `${request.action} in ${agent}`).toBeLessThanOrEqual(3);
      }
    }
  });

  it("never moves a skill back onto one that has taken its place", async () => {
    const box = parkingHome();
    box.install(".cursor/skills");
    await box.run({ ...park("pdf-forms"), move: true });
    box.skill("pdf-forms", "Reinstalled.", { root: ".cursor/skills" });
    expect((await box.run({ action: "undo" })).text).toContain("is taken");
    expect(box.read(".cursor/skills/pdf-forms/SKILL.md")).toContain("Reinstalled.");
    expect(box.read(".skrt/shelf/cursor-skills/pdf-forms/SKILL.md")).toContain(SKILLS["pdf-forms"]);
  });

  it("leaves a project's skill where it is", async () => {
    const box = parkingHome();
    box.find(".cursor");
    box.install("project/.cursor/skills");
    expect((await box.run({ ...park("pdf-forms"), move: true })).steps).toEqual([]);
  });

  it("leaves a skill of cc-switch to cc-switch, and offers it from the store once it is unticked", async () => {
    const box = parkingHome();
    const [stored = ""] = box.install(".cc-switch/skills");
    box.find(".cursor/skills");
    symlinkSync(box.path(".cc-switch/skills/pdf-forms"), box.path(".cursor/skills/pdf-forms"));
    expect((await box.run({ ...park("pdf-forms"), move: true })).text).toMatch(/Untick it in cc-switch/);
    expect(await box.hook("cursor", "pdf-forms")).toBe("");
    rmSync(box.path(".cursor/skills/pdf-forms"));
    expect(await box.hook("cursor", "pdf-forms")).toContain(stored);
  });
});

describe("undo", () => {
  it("gives each earlier state back, through any run of plans", async () => {
    const box = parkingHome();
    box.find(".codex", ".cursor", ".config/opencode");
    box.install();
    box.install(".codex/skills");
    box.write(".claude/settings.json", { skillOverrides: { changelog: "on" }, model: "opus" });
    const names = fc.subarray(Object.keys(SKILLS), { minLength: 1 });
    const agents = fc.subarray(["claude", "codex", "opencode", "cursor"]);
    const request = fc.oneof(
      fc.record({
        action: fc.constant("park"),
        names,
        agents,
        hide: fc.boolean(),
        move: fc.constantFrom(false, false, true),
      }),
      fc.record({ action: fc.constantFrom("disable", "unpark"), names, agents }),
      fc.record({ action: fc.constantFrom("park", "disable", "unpark"), names, agents, inProject: fc.constant(true) }),
      fc.record({ action: fc.constantFrom("connect", "disconnect"), agents }),
    );
    const setup = box.path(".skrt/setup.json");
    const snapshot = () => [box.files(), existsSync(setup) && box.read(setup)];
    await fc.assert(
      fc.asyncProperty(fc.array(request, { minLength: 3, maxLength: 6 }), async (requests) => {
        const states = [];
        for (const each of requests) {
          const before = snapshot();
          if ((await box.run(each as PlanRequest)).steps.length > 0) states.unshift(before);
        }
        for (const state of states) {
          await box.run({ action: "undo" });
          expect(snapshot()).toEqual(state);
        }
      }),
      { seed: 6, numRuns: 25, endOnFailure: true },
    );
  });

  it("works on the file as it is now", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms", "changelog"));
    const edited = box.settings();
    edited.skillOverrides.changelog = "off";
    edited.hooks.UserPromptSubmit.push({ hooks: [{ command: "mine" }] });
    box.write(".claude/settings.json", edited);
    await box.run({ action: "undo" });
    expect(box.settings()).toEqual({
      skillOverrides: { changelog: "off" },
      hooks: { UserPromptSubmit: [{ hooks: [{ command: "mine" }] }] },
    });
  });

  it("is all that a damaged record of a plan costs", async () => {
    const box = parkingHome();
    box.install();
    const before = box.files();
    await box.run(park("pdf-forms"));
    box.write(".skrt/state/plans/1.json", "{");
    await expect(box.run({ action: "undo" })).rejects.toThrow(/1\.json is damaged/);
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });

  it("refuses a plan that is no longer the last", async () => {
    const box = parkingHome();
    box.install();
    const { id } = await box.run(park("pdf-forms"));
    await box.run(park("changelog"));
    await expect(box.run({ action: "undo", id })).rejects.toThrow(/no longer the last/);
  });
});

describe("disconnect", () => {
  it("unparks, leaves what is disabled, and keeps a router skill that another agent still reads", async () => {
    const box = parkingHome();
    box.find(".vscode");
    box.install(".copilot/skills");
    await box.run({ action: "connect" });
    await box.run(park("pdf-forms"));
    await box.run({ action: "disable", names: ["changelog"] });
    await box.run({ action: "disconnect", agents: ["copilot"] });
    expect(box.settings(".copilot/settings.json")).toEqual({ disabledSkills: ["changelog"] });
    expect([".copilot/skills/skill-router", ".skrt/bin/skrt"].map((path) => existsSync(box.path(path)))).toEqual([
      true,
      true,
    ]);
  });

  it("refuses to strand a skill that was parked after its preview", async () => {
    const box = parkingHome();
    box.install();
    await box.run({ action: "connect" });
    const stale = await makePlan(box.host, { action: "disconnect" });
    await box.run({ ...park("pdf-forms"), hide: true });
    await expect(applyPlan(box.host, stale)).rejects.toThrow(/without the router skill/);
  });
});

describe("drift", () => {
  it("parks again after another program replaced the settings", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms"));
    expect(await box.drift()).toEqual([]);
    box.write(".claude/settings.json", { env: {} });
    rmSync(box.path(".claude/skills/skill-router"), { recursive: true });
    rmSync(box.path(".skrt/bin/skrt"));
    expect(await box.drift()).toEqual(["hook", "router", "launcher", "missing"]);
    await box.run({ action: "apply" });
    expect([await box.drift(), box.settings().skillOverrides]).toEqual([[], { "pdf-forms": "name-only" }]);
  });

  it("keeps the switch of a deleted skill, so that it is still parked when it is installed again", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("changelog"));
    rmSync(box.path(".claude/skills/changelog"), { recursive: true });
    expect([await box.drift(), (await box.run({ action: "apply" })).steps]).toEqual([[], []]);
    await box.run({ action: "unpark", names: ["changelog"] });
    expect(box.settings().skillOverrides).toBeUndefined();
  });

  it("goes on from the spare when its record is damaged or deleted", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms"));
    const record = box.write(".skrt/state/parking.json", '{"format": 1, "ski');
    expect([await box.drift(), await box.hook("claude", "pdf-forms")]).toEqual([
      ["unreadable"],
      expect.stringContaining("pdf-forms"),
    ]);
    rmSync(record);
    await box.run({ action: "unpark", all: true });
    expect(box.settings().skillOverrides).toBeUndefined();
  });

  it("notices a parked skill that the config has since excluded", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms"));
    box.write(".skrt/config.json", { embedder: "off", ignore_dir_names: ["pdf-forms"] });
    expect((await box.skrt(["doctor"])).stdout).toContain("no longer routed: pdf-forms");
  });

  it("notices a router skill that was switched off, and then parks no more", async () => {
    const box = parkingHome();
    box.install(".copilot/skills");
    await box.run(park("pdf-forms"));
    box.write(".copilot/settings.json", { disabledSkills: ["pdf-forms", "skill-router"] });
    expect(await box.drift()).toEqual(["router"]);
    expect((await box.run(park("changelog"))).steps).toEqual([]);
  });

  it("reports that Codex awaits approval, which it never gives itself, and when the hook last ran", async () => {
    const box = parkingHome();
    box.find(".codex");
    await box.run({ action: "connect" });
    await box.run({ action: "apply" });
    expect(await connectionStatus(box.host)).toMatchObject([
      { connected: true, lastRun: null, drift: [{ kind: "approval" }] },
    ]);
    await box.hook("codex", "thanks");
    expect((await connectionStatus(box.host))[0]?.lastRun).toBeGreaterThan(0);
  });
});
