import { symlinkSync, utimesSync } from "node:fs";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { doctorReport, parkingSaving } from "../../src/library/doctor";
import { applyPlan, makePlan } from "../../src/library/parking";
import { type Scratch, scratch } from "../support/scratch";
import { claudeLines, daysAgo, jsonLines } from "../support/transcripts";

const LONG = "Does one particular job, and says at some length when it should be chosen. ".repeat(4);

/** Skills `skill-0` and up, of which the first has been used, with 60 days of history. */
function library(skills: number) {
  const home = scratch();
  const paths = Array.from({ length: skills }, (_, index) => home.skill(`skill-${index}`, `${index} ${LONG}`));
  const { skillCall, reply } = claudeLines();
  record(home, "old", claudeLines(daysAgo(60)).prompt("hello"), skillCall("skill-0", paths[0]), reply("skill-0", 1234));
  // A skill's age counts from when its folder was made, which a test cannot set.
  const later = { ...home.host, now: () => Date.now() + 35 * 86_400_000 };
  return { home, paths, later };
}

function record(home: Scratch, session: string, ...lines: object[]) {
  return home.write(`.claude/projects/app/${session}.jsonl`, jsonLines(...lines));
}

function installPlugin(home: Scratch, name: string, skills: string[]) {
  const installPath = home.path(".claude/plugins/cache/market", name, "1.0.0");
  for (const skill of skills) home.skill(skill, LONG, { root: `${installPath}/skills` });
  home.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { [`${name}@market`]: [{ scope: "user", installPath }] },
  });
  home.write(".claude/settings.json", { enabledPlugins: { [`${name}@market`]: true } });
}

const claudeReport = async (host: Scratch["host"]) => (await doctorReport(host, { agents: ["claude"] })).agents[0];

describe("skrt doctor --json", () => {
  it("gives each skill's cost and use, and the listing as it is sent", async () => {
    const { home, paths } = library(2);
    const { agents } = await home.json(["doctor", "--json", "--sort", "uses"]);
    const entry = `- skill-0: 0 ${LONG.trim()}`;
    expect(agents).toMatchObject([{ agent: "claude", listing: { budget_tokens: 10_000, estimated: false } }]);
    expect(agents[0].listing.text).toContain(entry);
    expect(agents[0].skills[0]).toMatchObject({
      name: "skill-0",
      path: paths[0],
      source: expect.stringMatching(/^~.\.claude.skills$/),
      shown: "full",
      parked: false,
      context_tokens: Math.round(entry.length / 3),
      tokens_7d: 1234,
      uses: 1,
      last_used: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    expect(agents[0].skills).toContainEqual(
      expect.objectContaining({ name: "skill-1", uses: 0, last_used: null, tokens_7d: 0 }),
    );
  });

  it("names who is cut under --model, and a setting at which nobody is", async () => {
    const { home } = library(20);
    const args = ["doctor", "--json", "--model", "claude-sonnet-4-5", "--only", "cut"];
    const [{ listing, skills }] = (await home.json(args)).agents;
    expect(listing.uncut_tokens).toBeGreaterThan(listing.budget_tokens);
    expect(skills).toHaveLength(listing.descriptions_cut);
    expect(skills).toContainEqual(expect.objectContaining({ name: "skill-19", shown: "name", reason: "budget" }));
    home.write(".claude/settings.json", `{${listing.budget_setting}}`);
    expect((await home.json(args)).agents[0].skills).toEqual([]);
  });

  it("says why a skill is absent, and finds duplicates and unused plugins", async () => {
    const { home } = library(2);
    installPlugin(home, "tools", ["lint"]);
    home.skill("skill-1", "The project's own", { root: "project/.claude/skills" });
    home.skill("manual", "By hand", { extra: "disable-model-invocation: true\n" });
    home.skill("sleepy", "For SQL", { extra: 'paths: "*.sql"\n' });
    home.write(".claude/skills/twin/SKILL.md", home.read(".claude/skills/skill-0/SKILL.md"));
    const [agent] = (await home.json(["doctor", "--json", "--only", "unlisted", "--sort", "name"])).agents;
    expect(agent.skills).toMatchObject([{ reason: "disabled" }, { reason: "shadowed" }, { reason: "dormant" }]);
    expect(agent.duplicates).toMatchObject([{ name: "skill-0 and twin", identical: true }]);
    expect(agent.unused_plugins).toMatchObject([{ id: "tools@market", skills: 1 }]);
  });

  it("takes two links to one file for one skill", async () => {
    const { home } = library(1);
    symlinkSync(home.path(".claude/skills/skill-0"), home.path(".claude/skills/twin"), "junction");
    record(home, "new", claudeLines().toolCall("Read", { file_path: home.path(".claude/skills/twin/SKILL.md") }));
    const rows = (await claudeReport(home.host))?.skills.filter((row) => row.scope === "user");
    expect(rows).toMatchObject([{ name: "skill-0", uses: 2 }]);
  });

  it("puts the agent used last first", async () => {
    const { home } = library(1);
    utimesSync(home.path(".claude/projects/app/old.jsonl"), 1e9, 1e9);
    home.write(".codex/sessions/rollout.jsonl", "{}\n");
    expect((await home.json(["doctor", "--json"])).agents).toMatchObject([{ agent: "codex" }, { agent: "claude" }]);
  });
});

describe("advice", () => {
  it.each([10, 150])("on %i skills promises what park --fit then does", async (skills) => {
    const { home, later } = library(skills);
    record(home, "new", claudeLines(daysAgo(-34)).skillCall("skill-0"));
    const before = await claudeReport(later);
    expect(before?.advice[0]).toMatchObject({
      message: expect.stringMatching(
        new RegExp(`used since \\d+ \\w+ saves [\\d,]+ tokens a turn.* It parks ${skills - 1} unused skills`),
      ),
      command: "skrt park --fit --agent claude",
    });
    const ticked = await parkingSaving(later, { agent: "claude", paths: before?.unused?.paths ?? [] });
    expect(before?.unused).toMatchObject(ticked);
    await applyPlan(later, await makePlan(later, { action: "park", fit: {} }));
    const after = await claudeReport(later);
    expect([before?.listing.tokens, after?.listing.tokens]).toEqual([ticked.tokensBefore, ticked.tokensAfter]);
    expect(after?.skills.filter((row) => row.parked).map((row) => row.realPath)).toEqual(before?.unused?.paths);
    expect(after?.unused).toBeNull();
  });

  it("on an unused plugin promises what park --plugin then does", async () => {
    const { home } = library(1);
    installPlugin(home, "tools", ["lint", "format"]);
    const before = await claudeReport(home.host);
    await applyPlan(home.host, await makePlan(home.host, { action: "park", plugins: ["tools@market"] }));
    const saved = (before?.listing.tokens ?? 0) - ((await claudeReport(home.host))?.listing.tokens ?? 0);
    expect(before?.advice).toContainEqual(
      expect.objectContaining({
        message: expect.stringContaining(`saves ${saved} tokens`),
        command: "skrt park --plugin tools@market --agent claude",
      }),
    );
  });

  it("works out a move for an agent with no switch, and still shows the shelved skill", async () => {
    const home = scratch();
    const path = home.skill("pdf", LONG.repeat(2), { root: ".cursor/skills" });
    const { tokensAfter } = await parkingSaving(home.host, { agent: "cursor", paths: [path] });
    await applyPlan(home.host, await makePlan(home.host, { action: "park", names: [path], move: true }));
    const [cursor] = (await doctorReport(home.host)).agents;
    expect(cursor?.listing).toMatchObject({ tokens: tokensAfter, estimated: true });
    expect(cursor?.skills).toContainEqual(expect.objectContaining({ name: "pdf", shown: "absent", reason: "parked" }));
  });

  it("proposes unparking what is used often, and mending a wiped hook", async () => {
    const { home } = library(3);
    await applyPlan(home.host, await makePlan(home.host, { action: "park", names: ["skill-1", "skill-2"] }));
    record(home, "new", ...["skill-1", "skill-1", "skill-1", "skill-2"].map((name) => claudeLines().skillCall(name)));
    home.write(".claude/settings.json", { ...JSON.parse(home.read(".claude/settings.json")), hooks: {} });
    const { stdout } = await home.skrt(["doctor"]);
    expect(stdout).toContain("skrt unpark skill-1 --agent claude");
    expect(stdout).toMatch(/hook.*skrt connect/s);
  });

  it("says once what is wrong with settings that do not parse", async () => {
    const { home, later } = library(3);
    await applyPlan(home.host, await makePlan(home.host, { action: "disable", names: ["skill-1"] }));
    home.write(".claude/settings.json", '{ "model": ');
    const { problems, drift, advice } = await claudeReport(later);
    expect(problems).toMatchObject([{ path: home.path(".claude/settings.json") }]);
    const pointer = { message: expect.stringMatching(/Fix ~.\.claude.settings\.json first\.$/) };
    expect([...drift, ...advice]).toMatchObject([pointer, pointer]);
  });

  it("calls nothing unused without history", async () => {
    const home = scratch();
    home.skill("pdf", "PDF files");
    const { stdout } = await home.skrt(["doctor"]);
    expect(stdout).toMatch(/pdf .* no history/);
    expect(stdout).not.toMatch(/never|unused/i);
  });
});

describe("skrt doctor", () => {
  it.each([40, 60, 80, 140])("fits %i columns and lines up wide characters", async (columns) => {
    const { home } = library(2);
    for (const name of ["表格处理", "문서-변환-".repeat(8), "café-🎉", "x".repeat(200)]) home.skill(name, "A job");
    const lines = (await home.skrt(["doctor"], { env: { COLUMNS: String(columns) } })).stdout.split("\n");
    expect(lines.filter((line) => stringWidth(line) > columns)).toEqual([]);
    const tokensEnd = (start: string) =>
      stringWidth(/^.*?\s(\d+|Tokens)(?=\s)/.exec(lines.find((line) => line.startsWith(start)) ?? "")?.[0] ?? "");
    expect(["表格", "문서", "café", "xxx"].map(tokensEnd)).toEqual(Array(4).fill(tokensEnd("Skill ")));
  });

  it.skipIf(process.platform === "win32")("lets no escape sequence through, and quotes names in commands", async () => {
    const { home } = library(1);
    home.skill("red\x1b[31m", "A job");
    const path = home.skill("a $(touch b)", "A job");
    await applyPlan(home.host, await makePlan(home.host, { action: "park", names: [path] }));
    record(home, "new", ...[1, 2, 3].map(() => claudeLines().skillCall("a $(touch b)")));
    const { stdout } = await home.skrt(["doctor"]);
    expect(stdout).not.toContain("\x1b");
    expect(stdout).toContain("skrt unpark 'a $(touch b)' --agent claude");
  });

  it("reports a gap", async () => {
    const { home } = library(1);
    home.write(".claude/projects/app/torn.jsonl", '{"type":"us\n');
    expect((await home.skrt(["doctor"])).stdout).toMatch(/Gaps in history.*\n.*torn\.jsonl/);
  });

  it("says so when no agent is found, and refuses unknown choices", async () => {
    const home = scratch();
    expect(await home.skrt(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("No agent") });
    for (const flag of ["--agent", "--sort", "--only"]) {
      expect(await home.skrt(["doctor", flag, "nope"])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('"nope"'),
      });
    }
  });
});
