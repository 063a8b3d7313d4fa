import { rmSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { editToAddCase, findFolderCases, runTriggerTests } from "../../src/library/triggers";
import { type Scratch, scratch } from "../support/scratch";

const MERGE = "merge these two PDF files into one document";
const DECK = "build a slide deck with speaker notes for my talk";
const CASES = "project/skills/pdf/evals/trigger-evals.json";

function team(cases: object | string = [yes(MERGE), no(DECK)]): Scratch {
  const box = scratch();
  box.skill("pdf", "Merge, split and rotate PDF files, and fill in PDF forms.", { root: "project/skills" });
  box.skill("slides", "Build slide decks with speaker notes and charts.", { root: "project/skills" });
  box.write(CASES, cases);
  return box;
}
const yes = (query: string) => ({ query, should_trigger: true });
const no = (query: string) => ({ query, should_trigger: false });
const run = (box: Scratch, ...paths: string[]) => runTriggerTests(box.host, { paths });

describe("skrt test", () => {
  it("passes, and says what it tested", async () => {
    const { code, stdout } = await team().skrt(["test"]);
    expect([code, stdout]).toEqual([
      0,
      "ok   pdf 2/2\n\n2 cases ranked against 2 skills by skrt's router: 2 passed, 0 failed.\n",
    ]);
  });

  it("fails with the place, the rival, both scores and the words, also as JSON and JUnit", async () => {
    const box = team([yes(`${DECK} <&>`), no(MERGE), yes(MERGE)]);
    const { code, stdout } = await box.skrt(["test", "skills", "--junit", "out/triggers.xml"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/trigger-evals\.json:2:3: pdf should trigger, but slides wins\.\n {2}Request: build/);
    expect(stdout).toMatch(/slides scores \d+: .*“speaker”.*\n {2}pdf scores \d+: /);
    expect(stdout).toMatch(/:6:3: pdf should not trigger, but it does\.\n.*\n {2}pdf scores \d+: .*“merge”/);
    const junit = box.read("project/out/triggers.xml");
    expect(junit).toContain('<testsuite name="skills/pdf/evals/trigger-evals.json" tests="3" failures="2" errors="0">');
    expect(junit).toContain('my talk &#60;&#38;&#62;" file=');
    expect(await box.json(["test", "--json"])).toMatchObject({
      passed: 1,
      failed: 2,
      cases: [
        { skill: "pdf", should_trigger: true, passed: false, line: 2, rival: { name: "slides" } },
        {},
        { rank: 1 },
      ],
    });
  });

  it("fails when there is nothing to run", async () => {
    const { code, stderr } = await team().skrt(["test", "skills/slides"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("No trigger cases were found")]);
  });

  it("gives the line and column of a file that does not parse", async () => {
    const { code, stdout } = await team('[\n  {"query": "a" "should_trigger": true}\n]').skrt(["test"]);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining("trigger-evals.json:2:17: error: The file is not valid"),
    ]);
  });
});

describe("the ranking", () => {
  it("is the same whatever the home holds, and with or without a cache", async () => {
    const box = team();
    const first = await run(box, ".");
    box.skill("pdf-merger", "Merge two PDF files into one document.");
    box.write(".skrt/config.json", { pinned: ["slides"], weights: { pdf: -90 }, embedder: "off", min_score: 99 });
    expect(await run(box, ".")).toEqual(first);
    rmSync(box.path(".skrt"), { recursive: true });
    box.write(".skrt", "A file, so that no cache can be written.");
    expect(await run(box, ".")).toEqual(first);
  });

  it("takes in installed rivals on request, but not an installed release of the same skill", async () => {
    const box = team([yes(MERGE)]);
    const rival = async () => (await runTriggerTests(box.host, { paths: ["."], installed: true })).results[0];
    box.skill("pdf", "Merge two PDF files into one document.");
    expect(await rival()).toMatchObject({ passed: true });
    box.skill("pdf-merger", "Merge two PDF files into one document.");
    expect(await rival()).toMatchObject({ rival: { name: "pdf-merger" } });
  });

  it("ranks installed rivals alike before and after they have a stored index", async () => {
    const box = team();
    box.skill("pdf", "An older release that splits PDF files.");
    box.skill("pdf-merger", "Merge two PDF files into one document.");
    const run = () => runTriggerTests(box.host, { paths: ["."], installed: true });
    const unindexed = await run();
    expect((await box.skrt(["index"])).code).toBe(0);
    expect(await run()).toEqual(unindexed);
  });

  it("embeds no installed rival while the embedder is off, and says that keywords ranked", async () => {
    const box = team([yes(MERGE), no("Bitte erstelle eine Übersicht für die nächste Woche")]);
    box.skill("pdf-merger", "Merge two PDF files into one document.");
    box.write(".skrt/config.json", { embedder: "off" });
    const onProgress = vi.fn();
    const { results, notice } = await runTriggerTests(box.host, { paths: ["."], installed: true, onProgress });
    expect(results).toMatchObject([{ rival: { name: "pdf-merger" } }, { passed: true }]);
    expect(notice).toContain('"off"');
    expect(onProgress).not.toHaveBeenCalled();
  });

  it("says why a skill that only the user can start never triggers", async () => {
    const box = team();
    box.skill("pdf", "Merge PDF files.", { root: "project/skills", extra: "disable-model-invocation: true\n" });
    expect((await run(box, ".")).results[0]?.explanation).toEqual([
      expect.stringContaining("disable-model-invocation"),
    ]);
  });
});

describe("files of cases", () => {
  it("are read at any depth and as Windows saves them, and other files are skipped", async () => {
    const box = team(`\uFEFF[\r\n${JSON.stringify(yes(MERGE))}\r\n]\r\n`);
    box.write("project/skills/pdf/evals/more/near.json", [no(DECK)]);
    box.write("project/skills/pdf/evals/evals.json", { skill_name: "pdf", evals: [{ prompt: "x" }] });
    box.write("project/skills/pdf/evals/files/broken.json", "{");
    box.skill("fixture", "Merge two PDF files into one document.", { root: "project/skills/pdf/evals/files" });
    const report = await run(box, ".");
    expect(report).toMatchObject({ skills: 2, errors: [], results: [{ passed: true }, { passed: true, line: 2 }] });
    expect(report.notes.map(({ message }) => message.slice(0, 7))).toEqual(["Skipped", "Skipped"]);
    expect((await run(box, box.path(CASES))).results).toHaveLength(1);
  });

  it("never lose a malformed case without an error", async () => {
    const lines = [yes(MERGE), { query: "a", should_trigger: "false" }, { query: "b", should_triger: true }, no(" ")];
    const { results, errors } = await run(team(`[\n${lines.map((line) => JSON.stringify(line)).join(",\n")}\n]`), ".");
    expect([results.length, errors.map(({ line }) => line)]).toEqual([1, [3, 4, 5]]);
  });

  it("are found for the editor in the project and in the user's folders", async () => {
    const box = team();
    box.skill("mine", "Plan trips.");
    box.write(".claude/skills/mine/evals/cases.json", [yes("plan a trip")]);
    const found = await findFolderCases(box.host);
    expect(found.map(({ folder, cases }) => [folder, cases.length])).toEqual([
      [box.cwd, 2],
      [box.path(".claude/skills"), 1],
    ]);
  });

  it.each([
    ["", '[\n  { "query": "b", "should_trigger": false }\n]\n'],
    [
      '[\r\n\t{"query":"a","should_trigger":true}\r\n]',
      '[\r\n\t{"query":"a","should_trigger":true},\r\n\t{ "query": "b", "should_trigger": false }\r\n]',
    ],
    ['[{"query":"b","should_trigger":true,"why":1}]', '[{"query":"b","should_trigger":false,"why":1}]'],
  ])("take a new case, and keep the rest of %j", (before, after) => {
    const { start, end, text } = editToAddCase("cases.json", before, { query: "b", shouldTrigger: false });
    expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
  });
});
