import { expect, it } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../src/base/time";
import { fullOverview, overviewSince } from "../../src/extension/child/overview";
import { filesStamp, historyStamp } from "../../src/extension/child/worker-calls";
import { CAN_DO, stateOf } from "../../src/extension/skill-state";
import { scratch } from "../support/scratch";
import { claudeLines, jsonLines } from "../support/transcripts";

it("has news only when something would look different", async () => {
  const home = scratch();
  const usedAt = Date.now() - 2 * HOUR_MS;
  home.skill("pdf", "Merge PDF files");
  home.write(
    ".claude/projects/project/a.jsonl",
    jsonLines(claudeLines(new Date(usedAt).toISOString()).skillCall("pdf")),
  );
  const later = (ms: number) => ({ ...home.host, now: () => usedAt + 2 * HOUR_MS + ms });
  const first = await overviewSince(later(0));
  expect(await overviewSince(later(5 * MINUTE_MS), first?.stamp)).toBeUndefined();
  expect(await overviewSince(later(HOUR_MS), first?.stamp)).toBeDefined();
});

it("has stamps that change with the files, and not because the overview was made", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  const record = (file: string) =>
    home.write(`.claude/projects/project/${file}`, jsonLines(claudeLines(new Date().toISOString()).skillCall("pdf")));
  record("a.jsonl");
  await fullOverview(home.host);
  const stamps = async () => ({ files: await filesStamp(home.host), history: await historyStamp(home.host) });
  const before = await stamps();
  await fullOverview(home.host);
  expect(await stamps()).toEqual(before);
  record("b.jsonl");
  expect((await stamps()).history).not.toBe(before.history);
  for (const change of [
    () => home.skill("one", "New", { root: "project/.claude/skills" }),
    () => home.skill("one", "Edited since", { root: "project/.claude/skills" }),
    () => home.write(".skrt/config.json", { pinned: ["one"] }),
    () => home.write(".skrt/setup.json", {}),
    () => home.write("project/.skrt.json", {}),
    () => home.write(".claude/settings.json", { model: "haiku" }),
  ]) {
    const { files } = await stamps();
    change();
    expect((await stamps()).files).not.toBe(files);
  }
});

it("offers no change to the router skill", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  await home.skrt(["connect", "--yes"]);
  const { skills } = await fullOverview(home.host);
  for (const ability of ["park", "disable", "pin"] as const) {
    const offered = skills.filter((skill) => CAN_DO[ability]({ skill, state: "full" }));
    expect(offered.map(({ name }) => name)).toEqual(["pdf"]);
  }
});

it.each([0.01, 0.00001])(
  "shows a blank line before the front matter as unreadable, with a budget of %s",
  async (fraction) => {
    const home = scratch();
    home.write(".claude/settings.json", { skillListingBudgetFraction: fraction });
    home.write(".claude/skills/pdf/SKILL.md", "\n---\nname: pdf\ndescription: Merge PDF files\n---\nSteps.\n");
    const [skill] = (await fullOverview(home.host)).skills;
    expect(stateOf(skill, skill.inAgents[0])).toBe("unreadable");
  },
);

it("offers no parking while the agent's settings cannot be parsed", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  home.write(".claude/settings.json", "{ oops");
  const skill = (await fullOverview(home.host)).skills.find(({ name }) => name === "pdf");
  expect(skill.inAgents).toMatchObject([{ agent: "claude", blockedBy: expect.stringContaining("settings.json") }]);
  for (const ability of ["park", "disable"] as const) expect(CAN_DO[ability]({ skill, state: "full" })).toBe(false);
});
