import { expect, it } from "vitest";
import { previewPlan } from "../../src/extension/child/preview";
import { applyPlan } from "../../src/library/parking";
import { scratch } from "../support/scratch";

function homeWith(skills: number) {
  const home = scratch();
  const names = Array.from({ length: skills }, (_, at) => `skill-${100 + at}`);
  for (const name of names) home.skill(name, "Does a job that takes some words to describe");
  return { host: home.host, names };
}

it("leaves a short plan whole", async () => {
  const { host, names } = homeWith(1);
  const { summary, isWhole } = await previewPlan(host, { action: "disable", names });
  expect(isWhole).toBe(true);
  expect(summary).toContain('+ skillOverrides.skill-100 = "off"');
});

it("sums up a long plan without leaving out a file, the hook or the effect", async () => {
  const { host, names } = homeWith(200);
  const { summary, isWhole, text } = await previewPlan(host, { action: "park", names });
  expect(isWhole).toBe(false);
  expect(summary).toMatch(/^Claude Code: [\d,]+ tokens before, [\d,]+ after/);
  expect(summary).toMatch(
    /Park in Claude Code: skill-100, .* and 194 more\.\nInstall the prompt hook of Claude Code\./,
  );
  expect(summary).toMatch(/This changes .*settings\.json/);
  expect(text).toContain("skill-299");
});

it("does not call it unparking when a parked skill's name is hidden", async () => {
  const { host, names } = homeWith(200);
  await applyPlan(host, (await previewPlan(host, { action: "park", names })).plan);
  const { summary } = await previewPlan(host, { action: "park", names, hide: true });
  expect(summary).toContain("Park in Claude Code: skill-100");
  expect(summary).not.toContain("Unpark");
});

it("says that a move is a move, and advises no flag", async () => {
  const { host, names } = homeWith(30);
  const { summary } = await previewPlan(host, { action: "park", names, move: true });
  expect(summary).toContain("Move to the shelf, from Claude Code: skill-100");
  const unused = await previewPlan(host, { action: "park", unusedDays: 30, agents: ["claude", "cursor"] });
  expect(unused.summary + unused.text).toMatch(/^(?!.*--).*no history/s);
});

it("promises no saving from a plan that adds tokens", async () => {
  const { host, names } = homeWith(1);
  expect((await previewPlan(host, { action: "park", names })).text).toMatch(/more a turn.*The change starts/s);
});
