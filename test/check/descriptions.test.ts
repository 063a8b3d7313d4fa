import { basename, dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { checkSkills, checkText } from "../../src/library/check";
import { doctorReport } from "../../src/library/doctor";
import { type Scratch, scratch } from "../support/scratch";
import { claudeLines, jsonLines } from "../support/transcripts";

const DEPLOY = "Deploy the web service to the staging cluster, watch the rollout and roll back a failed release.";
const SHIP = "Watch a rollout of the web service on the staging cluster, deploy releases, and roll back on failure.";
const SLIDES = "Build slide decks with speaker notes, charts and a consistent theme.";

async function warnings(box: Scratch, skills: Record<string, string>, agents?: string[]) {
  for (const [name, description] of Object.entries(skills)) box.skill(name, description, { root: "project/skills" });
  const { problems } = await checkSkills(box.host, { paths: ["skills"], agents });
  return problems
    .filter(({ code }) => code.startsWith("description-") && code !== "description-length")
    .map((problem) => ({ ...problem, skill: basename(dirname(problem.file)) }));
}

describe("a vague description", () => {
  it.each([
    ["helper", "Helps with stuff.", "too vague"],
    ["docs", "A useful tool for various tasks related to documents.", "too vague"],
    ["changelog-generator", "Changelog Generator", "only repeats the name"],
    ["new", "[TODO: explain what the skill does and when to use it.]", "placeholder"],
  ])("%s: %s", async (name, description, cause) => {
    expect(await warnings(scratch(), { [name]: description })).toMatchObject([
      { code: "description-vague", severity: "warning", line: 3, message: expect.stringContaining(cause) },
    ]);
  });

  it("is not merely a short one, in any language", async () => {
    const skills = {
      review: "Review code changes for bugs.",
      todo: "Todo lists and reminders.",
      pdf: "合并和拆分文档",
    };
    expect(await warnings(scratch(), skills)).toEqual([]);
  });

  it("does not matter in a skill that only the user can start", async () => {
    const box = scratch();
    box.skill("manual", "Helps with stuff.", { root: "project/skills", extra: "disable-model-invocation: true\n" });
    expect(await warnings(box, {})).toEqual([]);
  });
});

describe("competing descriptions", () => {
  it.each([DEPLOY, SHIP])("names the rival of each: %s", async (second) => {
    expect(await warnings(scratch(), { alpha: DEPLOY, beta: second, slides: SLIDES })).toMatchObject([
      { skill: "alpha", code: "description-competes", message: expect.stringMatching(/of beta .*"staging"/) },
      { skill: "beta", code: "description-competes", message: expect.stringContaining("of alpha") },
    ]);
  });

  it("passes those from one template, when each states its own subject", async () => {
    const template = (language: string) =>
      `Write API reference comments for ${language} classes, methods and packages.`;
    expect(await warnings(scratch(), { "java-docs": template("Java"), "kotlin-docs": template("Kotlin") })).toEqual([]);
  });

  it("passes skills that no agent lists together", async () => {
    const box = scratch();
    box.skill("alpha", DEPLOY, { root: "project/.gemini/skills" });
    box.skill("beta", DEPLOY, { root: "project/.qwen/skills" });
    expect((await checkSkills(box.host, { paths: ["."] })).problems).toEqual([]);
  });

  it("stay marked in an open file until its description is edited", async () => {
    const box = scratch();
    const path = box.skill("alpha", DEPLOY);
    box.skill("beta", SHIP);
    const codes = async (text: string) => (await checkText(box.host, path, text)).map(({ code }) => code);
    expect(await codes(`${box.read(path)}More steps.`)).toEqual(["description-competes"]);
    expect(await codes(box.read(path).replace(DEPLOY, SLIDES))).toEqual([]);
  });

  it("stay in the report when a body is edited, and go when a description is", async () => {
    const box = scratch();
    const groups = async () => (await doctorReport(box.host)).agents[0]?.competing.length;
    box.skill("alpha", DEPLOY);
    box.skill("beta", SHIP);
    expect(await groups()).toBe(1);
    box.skill("beta", SHIP, { body: "Other steps." });
    expect(await groups()).toBe(1);
    box.skill("beta", SLIDES);
    expect(await groups()).toBe(0);
  });

  it("are grouped in the report with their uses, and the unused rival is advised for parking", async () => {
    const box = scratch();
    for (const [name, description] of Object.entries({ alpha: DEPLOY, beta: SHIP, slides: SLIDES }))
      box.skill(name, description);
    box.write(".claude/projects/app/one.jsonl", jsonLines(claudeLines().skillCall("beta")));
    const [agent] = (await doctorReport(box.host)).agents;
    expect(agent?.competing.map(({ skills }) => skills.map(({ name, uses }) => [name, uses]))).toEqual([
      [
        ["beta", 1],
        ["alpha", 0],
      ],
    ]);
    expect(agent?.advice.map(({ command }) => command)).toContain("skrt park alpha --agent claude");
    expect((await box.skrt(["doctor"])).stdout).toContain("beta (1 use), alpha (0 uses)");
  });
});

describe("trigger words past a cut", () => {
  const background = "This page of background explains the history of our ledger at length. ";
  const trigger = "Use when the user mentions invoices, refunds, chargebacks or payouts.";

  it("names the agent whose cap comes before them", async () => {
    expect(await warnings(scratch(), { late: background.repeat(25) + trigger })).toMatchObject([
      {
        code: "description-cut",
        agents: ["claude"],
        message: expect.stringMatching(/"invoices".*Claude Code sends only its first 1,536 characters/),
      },
    ]);
  });

  it("passes a long description that starts with them", async () => {
    expect(await warnings(scratch(), { early: `${trigger} ${background.repeat(25)}` })).toEqual([]);
  });

  it("follows the cut that a full listing makes", async () => {
    const box = scratch();
    const late = { late: background.repeat(10) + trigger };
    expect(await warnings(box, late, ["cursor"])).toEqual([]);
    const others = Array.from({ length: 40 }, (_, at) => [`other-${at}`, `topic${at} subject${at} `.repeat(50)]);
    expect(await warnings(box, Object.fromEntries(others), ["cursor"])).toMatchObject([
      { skill: "late", code: "description-cut" },
    ]);
  });
});
