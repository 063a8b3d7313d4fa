import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { buildIndex } from "../../src/search/indexing";
import { openSession } from "../../src/search/session";
import { homeWith, router, SKILLS } from "../ranking/library";

/** A file written moments ago is not trusted to stay as it is, and would be read again. */
const settle = () => sleep(50);
const cacheFiles = (home) =>
  readdirSync(home.path(".skrt/cache"), { recursive: true })
    .map((file) => home.path(".skrt/cache", file))
    .filter((path) => statSync(path).isFile());
const firstFor = async (home, request) => (await (await router(home, "off"))(request))[0]?.name;
const manySkills = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`chore-${at}`, `Chore number ${at}.`]));

describe("the cached index", () => {
  it("is reused while nothing changes", async () => {
    const home = homeWith();
    await settle();
    await router(home);
    const stamps = () => cacheFiles(home).map((path) => [path, statSync(path).ctimeMs]);
    const before = stamps();
    await router(home);
    expect(stamps()).toEqual(before);
  });

  it("shows an edit that keeps the size and the modification time", async () => {
    const home = homeWith();
    const path = home.skill("pets", "Feed the zebra");
    utimesSync(path, 1000, 1000);
    await settle();
    expect(await firstFor(home, "zebra")).toBe("pets");
    home.skill("pets", "Feed the hyena");
    utimesSync(path, 1000, 1000);
    expect([await firstFor(home, "zebra"), await firstFor(home, "hyena")]).toEqual([undefined, "pets"]);
  });

  it("shows a new folder, a skill inside a skill, and a removal", async () => {
    const home = homeWith();
    for (const [name, root] of [
      ["zebra", ".codex/skills"],
      ["hyena", ".claude/skills/pdf"],
    ]) {
      await settle();
      expect(await firstFor(home, name)).toBeUndefined();
      home.skill(name, "An animal", { root });
      expect(await firstFor(home, name)).toBe(name);
    }
    rmSync(home.path(".codex"), { recursive: true });
    expect(await firstFor(home, "zebra")).toBeUndefined();
  });

  it("ranks after edits exactly as a fresh index does", async () => {
    const home = homeWith();
    await router(home, "off");
    rmSync(home.path(".claude/skills/ads"), { recursive: true });
    home.skill("aaa", "Merge PDF forms into slides");
    const updated = await (await router(home, "off"))("merge PDF forms");
    rmSync(home.path(".skrt/cache"), { recursive: true });
    expect(updated).toEqual(await (await router(home, "off"))("merge PDF forms"));
  });

  it("never gives one project another's skills", async () => {
    const home = homeWith();
    home.skill("zebra", "Feed it", { root: "project/.agent/skills" });
    home.write("other/.git/HEAD", "");
    expect(await firstFor(home, "zebra")).toBe("zebra");
    expect(await firstFor({ host: { ...home.host, cwd: home.path("other") } }, "zebra")).toBeUndefined();
  });

  it.each([
    ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ["overwritten in the middle", (bytes) => bytes.fill(7, 2100, bytes.length - 8)],
  ])("is rebuilt when any of its files is %s", async (_, damage) => {
    const home = homeWith();
    await settle();
    const expected = await (await router(home))("join two PDF files");
    for (const path of cacheFiles(home)) {
      writeFileSync(path, damage(readFileSync(path)));
      expect(await (await router(home))("join two PDF files")).toEqual(expected);
    }
  });

  it("is optional", async () => {
    const home = homeWith();
    home.write(".skrt/cache", "a file, where the folder should be");
    expect(await home.json(["query", "join two PDF files"])).toMatchObject({
      semantic: true,
      results: expect.arrayContaining([expect.objectContaining({ rank: 1, name: "pdf" })]),
    });
  });
});

describe("vectors", () => {
  it("are made again only for a skill whose description changed", async () => {
    const home = homeWith();
    expect((await buildIndex(home.host)).embedded).toBe(Object.keys(SKILLS).length);
    home.skill("pdf", "Sign PDF documents.");
    home.skill("ads", SKILLS.ads, { body: "Other steps." });
    expect((await buildIndex(home.host)).embedded).toBe(1);
  });

  it("are made at once for an edited skill, and rank as those of an index do", async () => {
    const home = homeWith();
    await buildIndex(home.host);
    home.skill("pdf", "Fire stoneware pottery in a kiln.");
    const ask = async () =>
      (
        await (
          await openSession(home.host, { vectors: "brief" })
        ).route("how hot should the oven be for glazed ceramics")
      ).matches[0];
    const afterEdit = await ask();
    expect([afterEdit.skill.name, (await buildIndex(home.host)).embedded]).toEqual(["pdf", 0]);
    await buildIndex(home.host, { force: true });
    const { skill, score } = await ask();
    expect([skill.name, Math.abs(score - afterEdit.score) <= 1]).toEqual(["pdf", true]);
  });

  it("survive an interruption", async () => {
    const home = homeWith(manySkills(60));
    let made = 0;
    const onProgress = (done) => {
      made = done;
      if (done >= 20) throw new Error("interrupted");
    };
    await buildIndex(home.host, { onProgress });
    expect((await buildIndex(home.host)).embedded).toBe(60 - made);
  });

  it("are kept apart for each embedder", async () => {
    const home = homeWith();
    const embeddedWith = async (embedder) => {
      home.write(".skrt/config.json", { embedder });
      return (await buildIndex(home.host)).embedded;
    };
    expect([
      await embeddedWith("multilingual"),
      await embeddedWith("minilm"),
      await embeddedWith("multilingual"),
    ]).toEqual([14, 14, 0]);
  });

  it("are left to a background job, while keywords answer and say so", async () => {
    const home = homeWith();
    const ask = async (vectors) => (await openSession(home.host, { vectors })).route("merge PDF documents");
    expect(await ask("stored")).toMatchObject({ semantic: false, notices: [expect.stringContaining("14 of 14")] });
    await vi.waitFor(async () => expect((await ask("read")).semantic).toBe(true), { timeout: 60_000, interval: 200 });
  });

  it("are not needed for a new skill to be found", async () => {
    const home = homeWith();
    await buildIndex(home.host);
    home.skill("kiln", "Fire stoneware pottery in a kiln.");
    const answer = await (await openSession(home.host, { vectors: "read" })).route("fire my stoneware pottery");
    expect(answer.semantic).toBe(true);
    expect(answer.matches[0].skill.name).toBe("kiln");
    expect(answer.matches[0].score).toBeGreaterThanOrEqual(60);
  });
});
