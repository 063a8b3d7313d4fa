import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { scratch } from "../support/scratch";
import { claudeLines, codexLines, jsonLines } from "../support/transcripts";

const CONFIG = ".skrt/config.json";

function library() {
  const home = scratch();
  const audit = home.skill("seo-audit", "Audit a site", { root: ".agents/skills" });
  home.skill("pdf", "PDF files");
  home.skill("charity", "Always a good cause to use");
  const { skillCall, prompt } = claudeLines();
  home.write(
    ".codex/sessions/rollout.jsonl",
    jsonLines(Array.from({ length: 50 }, () => codexLines().injected("seo-audit", audit))),
  );
  home.write(
    ".claude/projects/app/a.jsonl",
    jsonLines(skillCall("pdf"), skillCall("uninstalled"), prompt("charity, charity, charity")),
  );
  return home;
}

it("suggests the installed skills that are really used, the most used first", async () => {
  const { stdout } = await library().skrt(["sp"]);
  expect(stdout).toMatch(/1\. seo-audit .* 50 uses in Codex.*\n.*2\. pdf .* 1 use in Claude Code/);
  expect(stdout).not.toContain("uninstalled");
});

it("guesses nothing from a description, and takes the end of input for no", async () => {
  const home = library();
  expect(await home.skrt(["smart-pin"])).toMatchObject({ code: 0, stdout: expect.not.stringContaining("charity") });
  await home.skrt(["smart-pin"], { input: "n\n" });
  expect(existsSync(home.path(CONFIG))).toBe(false);
});

it.each([
  [[], "\n"],
  [[], "Y\n"],
  [["-a"], ""],
])("adds to the pins with %j and the answer %j", async (flags, input) => {
  const home = library();
  home.write(CONFIG, { pinned: ["mine", "pdf"] });
  await home.skrt(["smart-pin", ...flags], { input });
  expect(JSON.parse(home.read(CONFIG)).pinned).toEqual(["mine", "pdf", "seo-audit"]);
  expect((await home.skrt(["smart-pin", "--apply"])).stdout).toContain("Nothing to suggest");
});

it("suggests at most seven", async () => {
  const home = scratch();
  const names = [..."abcdefghi"];
  for (const name of names) home.skill(name, "A job");
  home.write(".claude/projects/app/a.jsonl", jsonLines(...names.map((name) => claudeLines().skillCall(name))));
  expect((await home.skrt(["smart-pin", "--apply"])).stdout).toContain("Pinned 7 skills");
});
