import { expect, it } from "vitest";
import { summarise } from "../../src/extension/plan-summary";

it("leaves a short plan whole", () => {
  const text = "Park in Codex:\n  pdf\n\nCodex: 90 tokens before, 50 after.";
  expect(summarise(text)).toEqual({ summary: text, isWhole: true });
});

it("cuts the lists of a long plan, and keeps its files, effects and notes", () => {
  const names = Array.from({ length: 500 }, (_, at) => `  skill-${at},`).join("\n");
  const ending = "\n\nCodex: 9,000 tokens before, 50 after.\n\nApprove the hook in Codex.";
  const { summary, isWhole } = summarise(
    `Park in Codex:\n${names}\n\n~/config.toml:\n${names}\n~/hooks.json:\n  + hook${ending}`,
  );
  expect(isWhole).toBe(false);
  expect(summary).toMatch(/^Park in Codex: skill-0, .*…\n\n~\/config.toml: .*…\n~\/hooks.json: \+ hook\n/);
  expect(summary.endsWith(ending)).toBe(true);
});
