import { mkdirSync, symlinkSync } from "node:fs";
import { relative } from "node:path";
import { describe, expect, it } from "vitest";
import { type Scratch, scratch } from "../support/scratch";
import { ODD_SKILLS, writeManySkills } from "../support/skill-sets";

const good = (name: string) => `---\nname: ${name}\ndescription: Does things.\n---\n`;

async function check(box: Scratch, ...args: string[]) {
  const { stdout, code } = await box.skrt(["check", "--json", ...args]);
  const report: { problems: { file: string; code: string; severity: string; agents: string[] }[] } = JSON.parse(stdout);
  const rows = report.problems
    .filter(({ code }) => !/^description-(vague|competes|cut)$/.test(code))
    .map(
      ({ file, code, severity, agents }) =>
        `${relative(box.home, file).replaceAll("\\", "/")} ${code} ${severity} ${agents}`,
    );
  return { code, rows };
}

describe("with no paths", () => {
  it("checks for the agents found, and fails only on errors", async () => {
    const box = scratch();
    box.write(".agents/skills/bom/SKILL.md", ODD_SKILLS.bom ?? "");
    mkdirSync(box.path(".qwen"));
    expect(await check(box)).toEqual({ code: 0, rows: [".agents/skills/bom/SKILL.md bom warning "] });
    mkdirSync(box.path(".codex"));
    expect(await check(box)).toEqual({ code: 1, rows: [".agents/skills/bom/SKILL.md bom error codex"] });
  });

  it("finds what an agent's own search misses", async () => {
    const box = scratch();
    box.write(".claude/skills/lower/skill.md", good("lower"));
    box.write(".claude/skills/group/deep/SKILL.md", good("deep"));
    box.write(".claude/skills/.trash/old/SKILL.md", good("old"));
    box.write(".claude/skills/loose.md", good("loose"));
    box.write(".claude/skills/README.md", "# Notes");
    symlinkSync(box.path("nowhere"), box.path(".claude/skills/gone"), "junction");
    symlinkSync(box.path(".claude/skills"), box.path(".claude/skills/loop"), "junction");
    box.write(".agents/skills/unread/SKILL.md", good("unread"));
    box.write(".claude/settings.json", "{ // not JSON\n}");
    expect((await check(box)).rows).toEqual([
      ".agents/skills unread-folder warning claude",
      ".claude/settings.json unreadable error claude",
      ".claude/skills/.trash/old/SKILL.md depth warning claude",
      ".claude/skills/gone broken-link error claude",
      ".claude/skills/group/deep/SKILL.md depth error claude",
      ".claude/skills/loose.md depth error claude",
      ".claude/skills/lower/skill.md file-name error claude",
    ]);
  });

  it("reports the skill that loses a name clash, unless it is a plain copy", async () => {
    const box = scratch();
    for (const root of [".claude/skills", "project/.claude/skills"]) {
      box.skill("copy", "The same.", { root });
      box.skill("rival", `From ${root}.`, { root });
    }
    expect((await check(box)).rows).toEqual(["project/.claude/skills/rival/SKILL.md name-clash error claude"]);
  });
});

describe("with paths", () => {
  it("ignores the home folder", async () => {
    const box = scratch();
    box.write(".claude/skills/bare/SKILL.md", "No front matter.");
    box.skill("ours", "Would hide the project's.");
    box.write(".claude/settings.json", { skillListingBudgetFraction: 0.0001 });
    box.write("project/.claude/skills/ours/SKILL.md", good("ours"));
    expect(await check(box, ".", "--budget")).toEqual({ code: 0, rows: [] });
  });

  it.each([".", "skills", "skills/colon", "skills/colon/SKILL.md"])(
    "prints file, line and agents for %s",
    async (path) => {
      const box = scratch();
      box.write("project/skills/colon/SKILL.md", ODD_SKILLS.colon ?? "");
      const { stdout, code } = await box.skrt(["check", path]);
      expect(code).toBe(1);
      expect(stdout).toMatch(/^skills.colon.SKILL\.md:3:1: error: .*unquoted colon\. Copilot CLI will not load/);
      expect(stdout).toContain("1 skill checked: 1 error");
    },
  );

  it("judges depth by the agents that read the folder", async () => {
    const box = scratch();
    for (const root of [".codex/skills", ".agents/skills"]) box.write(`project/${root}/group/x/SKILL.md`, good("x"));
    expect((await check(box, ".")).rows).toEqual([
      "project/.agents/skills/group/x/SKILL.md depth error gemini,qwen,vscode",
    ]);
  });

  it("fails on overflow only with --budget, and honours the project's own setting", async () => {
    const box = scratch();
    writeManySkills(box, "project/.claude/skills", 150);
    const args = [".claude/skills", "--agent", "claude"];
    expect((await check(box, ...args)).code).toBe(0);
    expect(await check(box, ...args, "--budget")).toEqual({
      code: 1,
      rows: ["project/.claude/skills budget error claude"],
    });
    box.write("project/.claude/settings.json", { skillListingBudgetFraction: 0.05 });
    expect((await check(box, ...args, "--budget")).code).toBe(0);
  });

  it("finds no overflow in an agent that sends only names, however few they are", async () => {
    const box = scratch();
    box.write("project/skills/one/SKILL.md", good("one"));
    expect(await check(box, ".", "--budget", "--agent", "codex")).toEqual({ code: 0, rows: [] });
  });

  it("sees a name clash between folders, but not between plugins", async () => {
    const box = scratch();
    for (const name of ["one", "two"]) box.skill("x", `From ${name}.`, { root: `project/${name}/skills` });
    expect((await check(box, "one", "two")).rows).toEqual([
      expect.stringMatching(/two.skills.x.SKILL.md name-clash error/),
    ]);
    for (const name of ["one", "two"]) box.write(`project/${name}/.claude-plugin/plugin.json`, { name });
    expect((await check(box, ".")).rows).toEqual([]);
  });

  it("refuses a path that does not exist", async () => {
    const { code, stderr } = await scratch().skrt(["check", "missing"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("missing does not exist")]);
  });
});
