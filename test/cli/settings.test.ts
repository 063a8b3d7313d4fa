import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Host } from "../../src/base/host";
import { openCatalog } from "../../src/catalog/catalog";
import { setEmbedder } from "../../src/library/settings";
import { readConfig } from "../../src/store/config";
import { parkingHome } from "../parking/support/parking-home";
import { scratch } from "../support/scratch";

const namesIn = async (host: Host) => (await openCatalog(host, readConfig(host))).skills().map(({ name }) => name);

describe("pin", () => {
  it("adds, lists and removes, and takes a repeat as harmless", async () => {
    const { skrt, skill } = scratch();
    skill("pdf", "Merge PDF files");
    const quiet = (stdout: string) => ({ code: 0, stderr: "", stdout: `${stdout}\n` });
    expect(await skrt(["pin", "add", "pdf"])).toEqual(quiet("Pinned pdf"));
    expect(await skrt(["pin", "add", "pdf"])).toEqual(quiet("pdf is already pinned"));
    expect(await skrt(["pin", "ls"])).toEqual(quiet("  📌 pdf"));
    expect(await skrt(["pin", "rm", "pdf"])).toEqual(quiet("Unpinned pdf"));
    expect(await skrt(["pin", "remove", "pdf"])).toEqual(quiet("pdf is not pinned"));
  });

  it("stores the skill's own name for a path or another case", async () => {
    const { skrt, skill, host } = scratch();
    skill("pdf", "Merge PDF files");
    await skrt(["pin", "add", "PDF", skill("slides", "Build decks")]);
    expect(readConfig(host).pinned).toEqual(["pdf", "slides"]);
  });

  it("warns of a name that no skill has", async () => {
    const { code, stderr } = await scratch().skrt(["pin", "add", "nosuch"]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('no installed skill is called "nosuch"')]);
  });
});

describe("dir", () => {
  it("stores a relative path so that it works from anywhere", async () => {
    const { skrt, skill, host, home } = scratch();
    skill("mine", "Mine", { root: "project/my" });
    expect((await skrt(["dir", "add", "./my"])).stderr).toBe("");
    expect(await namesIn({ ...host, cwd: home })).toEqual(["mine"]);
    expect((await skrt(["dir", "add", "~/project/my/"])).stdout).toContain("already registered");
  });

  it("warns of a folder that has no skills", async () => {
    expect((await scratch().skrt(["dir", "add", "."])).stderr).toContain("has no skills yet");
  });

  it("warns of a missing folder, and refuses a file", async () => {
    const { skrt, write } = scratch();
    expect(await skrt(["dir", "add", "~/later"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("does not exist"),
    });
    expect((await skrt(["dir", "ls"])).stdout).toContain("✗ ~/later → ");
    expect((await skrt(["dir", "add", write("notes.md", "")])).code).toBe(1);
  });

  it.each([".cc-switch/skills", ".agents/skills", ".claude/skills", "project/.agent/skills"])(
    "keeps %s removed until it is added again",
    async (root) => {
      const { skrt, skill, host, path } = scratch();
      skill("pdf", "Merge PDF files", { root });
      expect((await skrt(["dir", "remove", path(root)])).stdout).toContain("Removed");
      await skrt(["pin", "add", "other"]);
      expect(await namesIn(host)).toEqual([]);
      expect((await skrt(["dir", "remove", path(root)])).stdout).toContain("not found");
      await skrt(["dir", "add", path(root)]);
      expect(await namesIn(host)).toEqual(["pdf"]);
    },
  );

  it("does not strand a parked skill", async () => {
    const { skrt, skill, run, host, path } = parkingHome();
    skill("pdf", "Merge PDF files");
    await run({ action: "park", names: ["pdf"] });
    const { code, stderr } = await skrt(["dir", "remove", path(".claude/skills")]);
    expect([code, stderr, await namesIn(host)]).toEqual([
      1,
      expect.stringContaining("first: pdf."),
      ["pdf", "skill-router"],
    ]);
    expect((await skrt(["dir", "remove", path(".agents/skills")])).code).toBe(0);
  });

  it("removes a ~ entry by its expanded path, or by a link to it", async () => {
    const { skrt, skill, host, write, path } = scratch();
    for (const root of ["a", "b"]) skill(root, root, { root });
    symlinkSync(path("b"), path("link"), "junction");
    write(".skrt/config.json", { skill_dirs: ["~/a", "~/b"] });
    for (const folder of ["a", "link"]) await skrt(["dir", "rm", path(folder)]);
    expect(await namesIn(host)).toEqual([]);
  });
});

describe("status", () => {
  it("shows ignored names and sources when nothing is pinned", async () => {
    const { skrt, write } = scratch();
    write(".skrt/config.json", {
      embedder: "off",
      ignore_dir_names: ["drafts"],
      sources: [{ name: "packs", path: "~/p" }],
    });
    const { code, stdout } = await skrt(["st"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/keywords answer alone.*drafts, \.git.*Pinned: none.*packs \(enabled\)/s);
  });

  it("opens with what is true offline, and names no provider that the user has not chosen", async () => {
    const { stdout } = await scratch().skrt(["status"]);
    expect(stdout).toMatch(/^Routing: +on this machine/);
    expect(stdout).not.toMatch(/Provider|provider_first/);
  });

  it("never builds or refreshes the index", async () => {
    const { json, skill, path } = scratch();
    skill("pdf", "Merge PDF files");
    expect((await json(["status", "--json"])).index.skills).toBeNull();
    expect(existsSync(path(".skrt/cache/catalogs"))).toBe(false);
    await json(["list", "--json"]);
    skill("slides", "Build decks");
    expect((await json(["status", "--json"])).index).toMatchObject({ skills: 1, fresh: false });
  });

  it("names the local model and its runtime", async () => {
    const { json, host } = scratch();
    await setEmbedder(host, "minilm");
    expect((await json(["status", "--json"])).model).toMatchObject({
      model: "minilm",
      runtime: expect.stringMatching(/native|wasm/),
    });
    await expect(setEmbedder(host, "minilmm")).rejects.toThrow("model folder");
  });

  it("warns of a broken config and still answers", async () => {
    const { skrt, write } = scratch();
    write(".skrt/config.json", "{,}");
    const { code, stdout, stderr } = await skrt(["status", "--json"]);
    expect([code, JSON.parse(stdout).topN, stderr]).toEqual([0, 5, expect.stringContaining("line 1, column 2")]);
  });
});

it.each([
  "pin",
  "pin add",
  "pin frob x",
  "pin constructor",
  "dir",
  "dir remove",
  "src add only-a-name",
  "source add a https://localhost/skills.git",
  "prov set",
  "provider set openai",
  "provider frob",
  "status --bogus",
])("`skrt %s` exits 1 with a message and writes nothing", async (line) => {
  const { skrt, path } = scratch();
  expect(await skrt(line.split(" "))).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^skrt: .*\.\n$/) });
  expect(existsSync(path(".skrt"))).toBe(false);
});
