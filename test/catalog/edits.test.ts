import { appendFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { freshCatalog, isCatalogCurrent, openCatalog, quickCatalog } from "../../src/catalog/catalog";
import { termOf, wordsOf } from "../../src/ranking/words";
import { LETTERS } from "../../src/search/keyword-index";
import { openKeywords } from "../../src/search/keywords";
import { readConfig } from "../../src/store/config";
import { homeWith, SKILLS } from "../ranking/library";

/** A file written moments ago is not trusted to stay as it is, and would be read again. */
const settle = () => sleep(50);
const TERMS = [...wordsOf(`${Object.values(SKILLS)} zebra quartz steps`).map(termOf), "=pdf", "=ads", "=aaa"];

/** Everything that a reader can learn from the catalog and its keywords. */
async function contents({ host }) {
  const catalog = await openCatalog(host, readConfig(host));
  const index = await openKeywords(host, catalog);
  const { stamp, listingStamp, writtenAt, ...summary } = catalog.summary;
  return {
    summary,
    skills: catalog.skills(),
    problems: catalog.problems(),
    inventories: await Promise.all(summary.foundAgents.map((id) => catalog.inventory(id))),
    columns: [index.descriptionLengths, index.bodyLengths, index.languages, index.passageKeys()].map((row) => [...row]),
    texts: Array.from({ length: index.size }, (_, skill) => [index.passage(skill), ...index.sequence(skill)]),
    postings: TERMS.map((term) => [...index.postings(term)]),
    spellings: LETTERS.map((letter) => index.spellings(letter)),
  };
}

async function indexedHome() {
  const home = homeWith();
  for (const folder of [".codex", ".gemini", ".cursor", ".copilot", ".config/opencode", ".agents/skills"])
    home.write(`${folder}/.keep`, "");
  symlinkSync(home.path(".claude/skills/pdf"), home.path(".agents/skills/pdf"), "junction");
  home.skill("review", SKILLS.review, { root: ".codex/skills" });
  home.write(".skrt/cache/.keep", "");
  await settle();
  await contents(home);
  return home;
}

async function expectSameAsFresh(home) {
  const updated = await contents(home);
  expect(await contents(home)).toEqual(updated);
  rmSync(home.path(".skrt/cache"), { recursive: true });
  expect(updated).toEqual(await contents(home));
}

const PDF = ".claude/skills/pdf/SKILL.md";
const needsNoScan = async ({ host }) => (await quickCatalog(host, readConfig(host))) !== undefined;
const saveByRenaming = (home, file, text) => renameSync(home.write(`${file}.new`, text), home.path(file));

describe("the catalog and its keywords equal fresh ones", () => {
  it.each([
    ["a longer body", (home) => appendFileSync(home.path(PDF), "Feed the zebra.")],
    ["another description", (home) => home.skill("pdf", "Cut quartz <b>crystals</b>. Not for slides.")],
    ["a save by renaming", (home) => saveByRenaming(home, PDF, home.read(PDF).replace("merge", "zebra"))],
    ["two edited skills", (home) => ["pdf", "ads"].map((name) => home.skill(name, "Feed the zebra."))],
  ])("after %s, without a scan", async (_, change) => {
    const home = await indexedHome();
    change(home);
    await settle();
    expect(await needsNoScan(home)).toBe(true);
    await expectSameAsFresh(home);
  });

  it.each([
    ["another name", (home) => home.write(PDF, home.read(PDF).replace("name: pdf", "name: ads"))],
    ["a switch by the author", (home) => home.skill("pdf", SKILLS.pdf, { extra: "disable-model-invocation: true\n" })],
    ["a key that one agent heeds", (home) => home.skill("pdf", SKILLS.pdf, { extra: "paths: '*.pdf'\n" })],
    ["a description too long for some agents", (home) => home.skill("pdf", "zebra ".repeat(300))],
    ["a body too long for some agents", (home) => appendFileSync(home.path(PDF), "zebra ".repeat(200_000))],
    ["broken YAML", (home) => home.write(PDF, "---\nname: pdf\ndescription: a: b: [\n---\nSteps.")],
    ["an emptied file", (home) => home.write(PDF, "")],
    ["an edit to one of two copies", (home) => home.skill("review", "Feed the zebra.")],
    ["an edit that makes a copy", (home) => home.write(PDF, home.read(".claude/skills/ads/SKILL.md"))],
    [
      "an edit beside a new inner skill",
      (home) => [home.skill("pdf", "Cut."), home.skill("aaa", "Zebra.", { root: ".claude/skills/pdf" })],
    ],
    ["a new skill", (home) => home.skill("aaa", "Merge PDF forms for a zebra.")],
    ["a removal", (home) => rmSync(home.path(".claude/skills/ads"), { recursive: true })],
  ])("after %s, with a scan", async (_, change) => {
    const home = await indexedHome();
    change(home);
    await settle();
    expect(await needsNoScan(home)).toBe(false);
    await expectSameAsFresh(home);
  });

  it("after edit upon edit, which never rewrite the whole index", async () => {
    const home = await indexedHome();
    for (let round = 0; round < 10; round++) {
      home.skill(round % 3 ? "pdf" : "ads", `Feed ${round} zebras with quartz.`);
      expect(await needsNoScan(home)).toBe(true);
      await contents(home);
    }
    expect(readdirSync(home.path(".skrt/cache/keywords"))).toHaveLength(1);
    await expectSameAsFresh(home);
  });

  it("after two edits that make copies of each other", async () => {
    const home = await indexedHome();
    for (const name of ["pdf", "ads"]) home.write(`.claude/skills/${name}/SKILL.md`, "---\ndescription: Zebra.\n---\n");
    await expectSameAsFresh(home);
  });

  it("after the index that a patch amends has gone", async () => {
    const home = await indexedHome();
    home.skill("pdf", "Feed the zebra.");
    await contents(home);
    expect(existsSync(home.path(".skrt/cache/keyword-patches"))).toBe(true);
    rmSync(home.path(".skrt/cache/keywords"), { recursive: true });
    await expectSameAsFresh(home);
  });
});

describe("an edit", () => {
  const open = ({ host }) => openCatalog(host, readConfig(host));
  async function edited(home, change) {
    change();
    await settle();
    return open(home);
  }

  it("is stored beside the catalog, which is then current until the next one", async () => {
    const home = await indexedHome();
    const [scanned] = readdirSync(home.path(".skrt/cache/catalogs"));
    const writtenAt = () => statSync(home.path(".skrt/cache/catalogs", scanned)).ctimeMs;
    const before = writtenAt();
    const catalog = await edited(home, () => home.skill("pdf", "Feed the zebra."));
    const state = () => [isCatalogCurrent(home.host, catalog), freshCatalog(home.host, readConfig(home.host))?.stamp];
    expect([writtenAt(), ...state()]).toEqual([before, true, catalog.stamp]);
    home.skill("pdf", "Feed the hyena.");
    expect(state()).toEqual([false, undefined]);
  });

  it("changes the stamp of the listings only if it is to a description", async () => {
    const home = await indexedHome();
    const catalogs = [
      await open(home),
      await edited(home, () => appendFileSync(home.path(PDF), "Feed the zebra.")),
      await edited(home, () => home.skill("pdf", "Feed the zebra.")),
    ];
    const [scanned] = catalogs;
    expect(catalogs.map(({ summary }) => summary.listingStamp === scanned.summary.listingStamp)).toEqual([
      true,
      true,
      false,
    ]);
  });
});
