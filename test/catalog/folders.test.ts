import { join } from "node:path";
import { expect, it } from "vitest";
import { countSkillsIn, removableFolders } from "../../src/library/folders";
import { scratch } from "../support/scratch";

it("counts a folder's skills, and those that are not searched yet", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  home.skill("apples", "Prune a tree", { root: "clone/skills" });
  home.skill("theirs", "Of a package", { root: "empty/node_modules" });
  expect(await countSkillsIn(home.host, "~/.claude")).toEqual({ total: 1, unsearched: 0 });
  expect(await countSkillsIn(home.host, "~/clone")).toEqual({ total: 1, unsearched: 1 });
  expect(await countSkillsIn(home.host, "~/empty")).toEqual({ total: 0, unsearched: 0 });
});

it("offers to remove an added folder that is gone, but no default folder that never existed", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  home.write(".skrt/config.json", { skill_dirs: ["~/gone"] });
  expect((await removableFolders(home.host)).map(({ label }) => label)).toEqual([
    "~/gone",
    join("~", ".claude", "skills"),
  ]);
});
