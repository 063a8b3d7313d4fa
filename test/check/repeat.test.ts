import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { scratch } from "../support/scratch";

it("notices an edit, a linked file and a new agent on a repeat check", async () => {
  const home = scratch();
  const found = async () => {
    const { problems } = await home.json(["check", "--json"]);
    return problems.map(({ severity, code }: Record<string, string>) => `${severity} ${code}`);
  };
  const file = home.skill("pdf", "Merge PDF files.", { root: ".agents/skills", body: "[Fields](../../fields.md)" });
  home.write(".qwen/settings.json", {});
  expect([await found(), await found()]).toEqual([["warning broken-reference"], ["warning broken-reference"]]);
  home.write(".agents/fields.md", "Fields.");
  expect(await found()).toEqual([]);
  home.write(file, `\uFEFF${home.read(file)}`);
  expect(await found()).toEqual(["warning bom"]);
  home.write(".codex/config.toml", "");
  expect(await found()).toEqual(["error bom"]);
  rmSync(file);
  expect(await found()).toEqual([]);
});
