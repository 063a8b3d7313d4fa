import { mkdirSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readHistory } from "../../src/usage/learning/counts";
import { learnedSkills, updateCounts } from "../../src/usage/learning/update-counts";
import { codexLines, jsonLines } from "../support/transcripts";
import { usedHome } from "./used-home";

async function learned({ host }) {
  await updateCounts(host);
  return learnedSkills(host).map((skill) => Object.values(skill).join(" "));
}

describe("use counts", () => {
  it("count a session once, in any agent, and tell this project from others", async () => {
    const { home, session, paths } = usedHome();
    session("a", ["pdf", "pdf", "sql"], 3);
    session("b", ["pdf"], 2, home.path("elsewhere"));
    const inCodex = jsonLines(
      { type: "session_meta", payload: { cwd: home.cwd } },
      codexLines().shellRead(paths.pdf).call,
    );
    home.write(".codex/sessions/rollout-c.jsonl", inCodex);
    expect(await learned(home)).toEqual(["pdf 2 1 0", "sql 1 0 0"]);
    expect(readHistory(home.host).get("sql").uses[0].daysAgo).toBeCloseTo(3, 1);
  });

  it("take a repository's subfolders and worktrees for one project", async () => {
    const { home, session } = usedHome();
    mkdirSync(home.path("project/docs"));
    home.write("feature/.git", `gitdir: ${home.path("project/.git/worktrees/feature")}\n`);
    for (const folder of ["project/docs", "feature", "project/deleted"])
      session(folder.at(-1), ["pdf"], 1, home.path(folder));
    expect(await learned(home)).toEqual(["pdf 3 0 0"]);
  });

  it("fall back on an agent's own counter, for a few uses at most", async () => {
    const { home } = usedHome();
    home.write(".claude.json", { skillUsage: { "tools:pdf": { usageCount: 90, lastUsedAt: Date.now() } } });
    expect(await learned(home)).toEqual(["pdf 0 4 0"]);
  });

  it("hold an ignored offer against a skill only in the agent that ignored it, and an inlined one not at all", async () => {
    const { home, session, offer } = usedHome();
    offer("a", ["sql"], 2);
    offer("a", ["deploy"], 1, { inlined: true });
    session("a", [], 1);
    expect(await learned(home)).toEqual(["sql 0 0 1"]);
    expect(readHistory(home.host, ["claude"]).get("sql").ignored).toHaveLength(1);
    expect(readHistory(home.host, ["codex"]).get("sql").ignored).toHaveLength(0);
  });

  it("are rebuilt when their cache is damaged", async () => {
    const { home, session } = usedHome();
    session("a", ["pdf"], 1);
    home.write(".skrt/cache/use-counts-1/claude.json", '{"skills":[["pdf",');
    expect(learnedSkills(home.host)).toEqual([]);
    expect((await home.json(["learn", "--json"])).skills).toEqual([
      { name: "pdf", uses_here: 1, uses_elsewhere: 0, ignored: 0 },
    ]);
  });

  it("are not made when learning is off", async () => {
    const { home, session, report } = usedHome();
    home.write(".skrt/config.json", { learn: false });
    session("a", ["pdf"], 1);
    await report();
    expect((await home.skrt(["learn"])).stdout).toContain("Learning is off");
    expect(readdirSync(home.path(".skrt/cache"))).not.toContain("use-counts-1");
  });
});
