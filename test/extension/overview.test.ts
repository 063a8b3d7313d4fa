import { expect, it } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../src/base/time";
import { fullOverview, overviewSince } from "../../src/extension/child/overview";
import { ABILITIES } from "../../src/extension/skill-state";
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

it("offers no change to the router skill", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  await home.skrt(["connect", "--yes"]);
  const { skills } = await fullOverview(home.host);
  for (const ability of ["park", "disable", "pin"] as const) {
    const offered = skills.filter((skill) => ABILITIES[ability]({ skill, state: "full" }));
    expect(offered.map(({ name }) => name)).toEqual(["pdf"]);
  }
});
