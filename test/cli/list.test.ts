import { expect, it } from "vitest";
import { scratch } from "../support/scratch";

it("lists each folder once, even where folders hold copies of one another's skills", async () => {
  const home = scratch();
  for (const root of [".claude/skills", ".codex/skills"])
    for (const name of ["a", "b"]) home.skill(name, name, { root });
  const { stdout } = await home.skrt(["list"]);
  expect(stdout).toMatch(/^(~.*skills\n {2}a .*\n {2}b .*\n){2}4 skills\n$/);
});
