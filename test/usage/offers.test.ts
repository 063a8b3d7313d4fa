import { appendFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { DAY_MS, HOUR_MS } from "../../src/base/time";
import { applyPlan, makePlan } from "../../src/library/parking";
import { dayOf, MAX_DAY_BYTES } from "../../src/usage/offers/log";
import { codexLines, jsonLines } from "../support/transcripts";
import { usedHome } from "./used-home";

const outcomes = async (report) => (await report()).offers.latest.map(({ name, outcome }) => `${name} ${outcome}`);

describe("an offer", () => {
  it("is taken only by a later load of that skill in its own session", async () => {
    const { offer, session, report, home } = usedHome();
    offer("a", ["pdf", "sql"], 5);
    session("a", ["pdf"], 4.9);
    offer("b", ["sql"], 4);
    session("b", ["sql"], 4.5);
    offer("c", ["deploy"], 3);
    session("c", [], 3);
    session("other", ["deploy"], 2);
    expect(await outcomes(report)).toEqual(["deploy ignored", "sql loaded", "pdf taken", "sql ignored"]);
    const [agent] = (await home.json(["doctor", "--json"])).agents;
    expect(agent.offers).toMatchObject({ prompts: 3, offers: 4, offers_taken: 1, offers_ignored: 2 });
    expect(agent.skills).toContainEqual(expect.objectContaining({ name: "pdf", offers: 1, offers_taken: 1 }));
    expect(agent.skills).toContainEqual(expect.objectContaining({ name: "sql", offers: 2, offers_taken: 0 }));
  });

  it("is not taken by a load of another skill with the same name", async () => {
    const { offer, report, home, lines } = usedHome();
    const namesake = home.skill("pdf", "Something else", { root: "other/.claude/skills" });
    offer("a", ["pdf"], 2);
    home.write(".claude/projects/app/a.jsonl", jsonLines(lines(1).toolCall("Read", { file_path: namesake })));
    expect(await outcomes(report)).toEqual(["pdf ignored"]);
  });

  it("is taken by a subagent, and in the original of a forked session", async () => {
    const { offer, report, home, lines, paths } = usedHome();
    offer("a", ["pdf"], 3);
    const inSubagent = lines(2)
      .skillCall("pdf", paths.pdf)
      .map((line) => ({ ...line, sessionId: "a" }));
    home.write(".claude/projects/app/a/subagents/agent-1.jsonl", jsonLines(inSubagent));
    offer("z", ["sql"], 2);
    const load = jsonLines(lines(1).skillCall("sql", paths.sql));
    for (const id of ["fork", "z"]) home.write(`.claude/projects/app/${id}.jsonl`, load);
    expect(await outcomes(report)).toEqual(["sql taken", "pdf taken"]);
  });

  it("is matched with a Codex session by the id in its file's name", async () => {
    const { offer, report, home, paths } = usedHome("codex", ".agents/skills");
    const id = "01a2d4ca-2609-7a51-9fdd-f80a4ac0e19d";
    offer(id, ["pdf"], 2);
    home.write(
      `.codex/sessions/2027/01/02/rollout-2027-01-02T05-05-47-${id}.jsonl`,
      jsonLines(codexLines().shellRead(paths.pdf).call),
    );
    expect(await outcomes(report)).toEqual(["pdf taken"]);
  });

  it("is unknown, not untaken, where the history lacks its session or the reply held the skill's text", async () => {
    const { offer, session, home } = usedHome();
    offer("unrecorded", ["pdf"], 2);
    offer("a", ["sql"], 1, { inlined: true });
    session("a", [], 1);
    const [agent] = (await home.json(["doctor", "--json"])).agents;
    expect(agent.offers).toMatchObject({ offers: 2, offers_taken: null, offers_ignored: 0 });
    expect(agent.skills).toContainEqual(expect.objectContaining({ name: "pdf", offers: 1, offers_taken: null }));
    expect((await home.skrt(["doctor"])).stdout).toContain("2 offers, unknown whether taken");
  });

  it("is not called ignored while the agent may still be at work on it", async () => {
    const { offer, session, report } = usedHome();
    offer("a", ["pdf"], 0);
    session("a", [], 0);
    expect(await outcomes(report)).toEqual(["pdf waiting"]);
    expect(await outcomes(() => report(HOUR_MS))).toEqual(["pdf ignored"]);
  });

  it("keeps its outcome when the agent deletes the transcript", async () => {
    const { offer, session, report } = usedHome();
    offer("a", ["pdf", "sql"], 3);
    const file = session("a", ["pdf"], 2);
    await report();
    rmSync(file);
    session("b", [], 1);
    expect(await outcomes(report)).toEqual(["pdf taken", "sql ignored"]);
  });
});

describe("the record", () => {
  it("adds old days to a summary, once, and keeps the totals", async () => {
    const { offer, session, report, home } = usedHome();
    for (const days of [80, 60, 40, 3]) {
      offer(`s${days}`, ["pdf", "sql"], days);
      session(`s${days}`, ["pdf"], days - 0.01);
    }
    const [first] = await Promise.all([report(), report(), report()]);
    expect(first.offers).toMatchObject({ prompts: 4, offers: 8, taken: 4, ignored: 4, tokensAdded: 400 });
    expect(first.offers.days.reduce((sum, { offers }) => sum + offers, 0)).toBe(2);
    expect(readdirSync(home.path(".skrt/state/offers/claude"))).toEqual([
      `${dayOf(Date.now() - 3 * DAY_MS)}.jsonl`,
      "summary.json",
    ]);
    expect((await report()).offers).toEqual(first.offers);
    expect((await report()).skills.find(({ name }) => name === "pdf").offered).toMatchObject({ offers: 4, taken: 4 });
  });

  it("is kept apart for each profile of an agent", async () => {
    const { offer, session, report, home } = usedHome();
    offer("a", ["pdf"], 2);
    session("a", ["pdf"], 1);
    await report();
    const env = { CLAUDE_CONFIG_DIR: dirname(home.write("work/settings.json", {})) };
    expect((await home.json(["doctor", "--json"], { env })).agents[0].offers).toBeNull();
    expect((await home.json(["learn", "--json"], { env })).skills).toMatchObject([{ name: "pdf", uses_here: 1 }]);
  });

  it("stops growing on a day with too many prompts", () => {
    const { offer, logFile } = usedHome();
    for (let prompt = 0; prompt < 2500; prompt++) offer("a", ["pdf", "sql", "deploy"], 0);
    expect(statSync(logFile(0)).size).toBeGreaterThanOrEqual(MAX_DAY_BYTES);
    expect(statSync(logFile(0)).size).toBeLessThan(MAX_DAY_BYTES + 2000);
  });

  it("loses only a torn line", async () => {
    const { offer, logFile, report } = usedHome();
    offer("a", ["pdf"], 1);
    appendFileSync(logFile(1), '\n{"format":1,"at":17');
    offer("a", ["sql"], 1);
    expect((await report()).offers).toMatchObject({ prompts: 2, offers: 2 });
  });

  it.each([
    ["summary.json", "{", "is damaged"],
    ["summary.json", '{"format":2}', "newer skrt"],
    ["2020-01-01.jsonl", '{"format":2}', "newer skrt"],
  ])("leaves %s alone when it holds %s, and says so", async (name, text, complaint) => {
    const { offer, report, home, logFile } = usedHome();
    offer("a", ["pdf"], 50);
    const file = home.write(`.skrt/state/offers/claude/${name}`, text);
    const { offers, history } = await report();
    expect(offers).toBeNull();
    expect(history.gaps).toMatchObject([{ message: expect.stringContaining(complaint) }]);
    expect(home.read(file)).toBe(text);
    expect(home.read(logFile(50))).toContain("pdf");
  });
});

describe("doctor", () => {
  async function parked() {
    const used = usedHome();
    const plan = await makePlan(used.home.host, {
      action: "park",
      agents: ["claude"],
      names: ["pdf", "sql", "deploy"],
    });
    const before = (await used.report()).listing.tokens;
    await applyPlan(used.home.host, plan);
    return { ...used, saving: before - (await used.report()).listing.tokens };
  }

  it("counts the saving at each prompt, less the replies that the session carries", async () => {
    const { offer, report, saving, home } = await parked();
    expect(saving).toBeGreaterThan(100);
    offer("a", [], 1);
    offer("a", ["pdf"], 0.9);
    offer("a", [], 0.8);
    offer("b", [], 0.7);
    expect((await report()).offers).toMatchObject({ tokensSaved: 4 * saving, tokensAdded: 200 });
    expect((await home.json(["doctor", "--json"])).agents[0].offers.tokens_saved_net).toBe(4 * saving - 200);

    await applyPlan(home.host, await makePlan(home.host, { action: "disconnect", agents: ["claude"] }));
    expect((await report()).offers.tokensSaved).toBe(4 * saving);
  });

  it("advises listing a skill that is often taken and disabling one that is always ignored, by commands that work", async () => {
    const { offer, session, report, home } = await parked();
    for (let days = 6; days > 0; days--) {
      offer(`s${days}`, days > 2 ? ["pdf", "sql", "deploy"] : ["pdf", "sql"], days);
      session(`s${days}`, ["pdf"], days - 0.01);
    }
    const advised = async () => (await report()).advice.filter(({ kind }) => kind === "unpark" || kind === "disable");
    const advice = await advised();
    expect(advice).toMatchObject([
      { command: "skrt unpark pdf --agent claude", message: expect.stringContaining("6 offers taken") },
      { command: "skrt disable sql --agent claude", message: expect.stringContaining("ignored 6 times") },
    ]);
    expect((await home.skrt(["doctor"])).stdout).toContain(
      "ignored in the last 30 days: sql (6 of 6), deploy (4 of 4).",
    );
    for (const { command } of advice) expect((await home.skrt([...command.split(" ").slice(1), "--yes"])).code).toBe(0);
    expect(await advised()).toEqual([]);
  });
});
