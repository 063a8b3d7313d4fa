import { expect, it } from "vitest";
import { scratch } from "../support/scratch";

it.each([
  ["chek", "check"],
  ["chcek", "check"],
  ["Check", "check"],
  ["docter", "doctor"],
  ["disconet", "disconnect"],
])("refuses %s, and names %s and query", async (typed, meant) => {
  const { code, stdout, stderr } = await scratch().skrt([typed, "."]);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(`"skrt ${meant}"`);
  expect(stderr).toContain("skrt query");
});

it.each([[["docker", "images"]], [["chek my spelling"]], [["query", "chek"]]])("searches for %j", async (args) => {
  const { code, stdout } = await scratch().skrt([...args, "--keywords"]);
  expect([code, JSON.parse(stdout).query]).toEqual([0, args.join(" ").replace("query ", "")]);
});
