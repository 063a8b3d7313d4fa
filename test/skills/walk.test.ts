import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { describe, expect, it } from "vitest";
import { Pack } from "../../src/cache/pack";
import { Reader } from "../../src/cache/reader";
import { isFresh, trailSections } from "../../src/cache/trail";
import { MAX_SKILL_BYTES } from "../../src/skills/document";
import { Documents } from "../../src/skills/documents";
import { MAX_DEPTH, type WalkRules, walkSkills } from "../../src/skills/walk";
import { scratch } from "../support/scratch";

function tree(...skills: string[]) {
  const home = scratch();
  for (const folder of skills) home.write(`root/${folder}/SKILL.md`, "Steps.");
  function link(path: string, target: string) {
    mkdirSync(dirname(home.path("root", path)), { recursive: true });
    symlinkSync(home.path("root", target), home.path("root", path), "junction");
  }
  function walk(rules: Partial<WalkRules> = {}) {
    const root = home.path("root");
    const { found, problems } = walkSkills(new Reader({}), root, { depth: MAX_DEPTH, nested: true, ...rules });
    const short = (path: string) => relative(root, path).replaceAll(sep, "/");
    return {
      found: found.map(({ path }) => short(dirname(path))),
      problems: problems.map(({ path, message }) => `${short(path)}: ${message}`),
    };
  }
  return { ...home, link, walk };
}

describe("walking", () => {
  it("keeps to the rules that it is given", () => {
    const { walk } = tree(".", "a", "a/inner", "group/b", "skipped/c");
    expect(walk({ depth: 1 }).found).toEqual(["a"]);
    expect(walk({ nested: false, skipFolder: (name) => name === "skipped" }).found).toEqual(["a", "group/b"]);
    expect(walk({ rootIsSkill: true }).found).toEqual(["", "a", "a/inner", "group/b", "skipped/c"]);
  });

  it("follows links, ends loops and reports a broken link", () => {
    const { walk, link } = tree("a", "../elsewhere/b");
    link("a/up", ".");
    link("gone", "nowhere");
    link("linked", "../elsewhere");
    link("../elsewhere/back", ".");
    expect(walk()).toEqual({ found: ["a", "linked/b"], problems: ["gone: Broken link: its target is missing"] });
  });

  it("visits each link once among folders that all link to each other", () => {
    const names = [..."abcdefghijklmnop"];
    const { walk, link } = tree(...names);
    for (const from of names) for (const to of names) link(`${from}/${to}`, to);
    expect(walk().found).toEqual(names.flatMap((a) => [a, ...names.filter((b) => b !== a).map((b) => `${a}/${b}`)]));
  });

  it("finds a skill although a deep link reaches its parent first", () => {
    const { walk, link } = tree("z/group/skill");
    link(`${"a/".repeat(MAX_DEPTH - 2)}link`, "z");
    expect(walk().found).toEqual(["z/group/skill"]);
  });

  it("says where it stops, unless that is among a skill's own files", () => {
    const deep = (name: string) => Array(MAX_DEPTH).fill(name).join("/");
    const { walk } = tree(deep("a"), `${deep("b")}/lost`, "c", `${deep("c")}/sample`);
    expect(walk()).toEqual({ found: [deep("a"), "c"], problems: [expect.stringContaining(`${deep("b")}: Is 12`)] });
  });
});

describe("reading", () => {
  const problemWith = (path: string) => {
    const documents = new Documents(new Reader({}));
    expect([documents.get(path), documents.get(path)]).toEqual([undefined, undefined]);
    return documents.problems.map(({ message }) => message);
  };

  it("refuses a file past the limit", () => {
    const path = scratch().write("SKILL.md", "");
    truncateSync(path, MAX_SKILL_BYTES + 1);
    expect(problemWith(path)).toEqual(["Is over the limit of 4 MB"]);
  });

  it.skipIf(process.platform === "win32")("never opens a pipe or a device", () => {
    const pipe = scratch().path("SKILL.md");
    execFileSync("mkfifo", [pipe]);
    for (const path of [pipe, "/dev/zero"]) expect(problemWith(path)).toEqual(["Is not a regular file"]);
  });

  it("holds no skill's whole text in memory", async () => {
    const { skill, skrt } = scratch();
    const body = "Step by step. ".repeat(250_000);
    for (let at = 0; at < 40; at++) skill(`large-${at}`, "One of many large skills.", { body });
    const { stdout } = await skrt(["list"], { env: { NODE_OPTIONS: "--max-old-space-size=64" } });
    expect(stdout).toContain("40 skills");
  });

  it("leaves a trail that breaks with an edit, a new file or another variable", async () => {
    const { write, path, host } = scratch();
    const isUnchanged = (trail, env) => isFresh(Pack.write(undefined, trailSections(trail)), { ...host, env });
    const file = write("file", "one");
    async function trail() {
      // A file that was written within the clock's last tick is not trusted.
      await new Promise((settled) => setTimeout(settled, 50));
      const reader = new Reader({});
      for (const read of [file, path("later")]) reader.text(read);
      reader.variable("SETTING");
      return reader.trail();
    }
    const first = await trail();
    expect([isUnchanged(first, {}), isUnchanged(first, { SETTING: "on" })]).toEqual([true, false]);
    write("file", "two");
    expect(isUnchanged(first, {})).toBe(false);
    const second = await trail();
    write("later", "");
    expect(isUnchanged(second, {})).toBe(false);
  });
});
