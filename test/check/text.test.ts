import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkText } from "../../src/library/check";
import { scratch } from "../support/scratch";
import { ODD_SKILLS } from "../support/skill-sets";

function checker(folder: string, root = ".agents/skills") {
  const box = scratch();
  // The descriptions of these skills are only there to be parsed.
  return async (text = ODD_SKILLS[folder] ?? "") =>
    (await checkText(box.host, box.path(root, folder, "SKILL.md"), text)).filter(
      ({ code }) => code !== "description-vague",
    );
}

describe("findings", () => {
  it.each([
    ["bom", "bom", 1, ["codex"]],
    ["colon", "yaml", 3, ["copilot", "cursor"]],
    ["other-key", "yaml", 4, ["opencode", "copilot", "cursor"]],
    ["unclosed", "yaml", 3, ["codex", "opencode", "copilot", "cursor"]],
    ["nameless", "name-missing", 1, ["gemini", "opencode", "qwen"]],
    ["long", "description-length", 3, ["copilot"]],
    ["hint", "key-type", 4, ["copilot"]],
  ])("%s gives one error, %s, on line %i, for %j", async (folder, code, line, agents) => {
    expect(await checker(folder)()).toMatchObject([{ code, line, agents, severity: "error" }]);
  });

  it.each(["crlf", "literal", "folded", "markup", "when", "manual"])("%s gives none", async (folder) => {
    expect(await checker(folder)()).toEqual([]);
  });

  it("only warns of a name that differs from its folder's, which every agent loads", async () => {
    expect(await checker("renamed")()).toMatchObject([{ code: "name-folder", line: 2, severity: "warning" }]);
  });

  it("only warns of what no reader of the folder minds", async () => {
    const [finding] = await checker("bom", ".claude/skills")();
    expect(finding).toMatchObject({ severity: "warning", agents: [] });
    expect(finding?.message).toContain("Codex");
  });

  it("marks the columns of a link to a missing file, and passes over code and addresses", async () => {
    const body = "See [a](docs/a.md#top), [b](https://example.com/b) and `[c](c.md)`.\n```\n[d](d.md)\n```\n";
    const findings = await checker("x")(`---\nname: x\ndescription: y\n---\n${body}`);
    expect(findings).toMatchObject([{ code: "broken-reference", line: 5, column: 9, endColumn: 22 }]);
  });

  it("names UTF-16 as the cause", async () => {
    const text = Buffer.from("\uFEFF---\nname: x\n---\n", "utf16le").toString();
    expect(await checker("x")(text)).toMatchObject([{ code: "encoding" }]);
  });
});

describe("fixes", () => {
  const fixable = "bom colon colon-later crlf-colon star todo other-key comment nameless renamed blank-first capital";
  it.each(fixable.split(" "))("mend %s, and keep its line ends", async (folder) => {
    const check = checker(folder);
    const text = ODD_SKILLS[folder] ?? "";
    const fix = (await check()).find((finding) => finding.fix)?.fix;
    if (!fix || "rename" in fix) throw new Error("no edit is offered");
    const mended = text.slice(0, fix.start) + fix.text + text.slice(fix.end);
    expect(await check(mended)).toEqual([]);
    expect(mended.split("\r\n").length).toBe(text.split("\r\n").length);
  });
});

it("places every finding inside the text, however that is damaged", async () => {
  const check = checker("x");
  const piece = fc.constantFrom(
    "---",
    "\n",
    "\r\n",
    ": ",
    '"',
    "'",
    "#",
    "\t",
    "[",
    "&a ",
    "*a",
    "\uFEFF",
    "name",
    "|",
  );
  const edits = fc.array(fc.tuple(fc.nat(70), fc.nat(3), piece), { maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...Object.values(ODD_SKILLS)), edits, async (start, changes) => {
    const text = changes.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), start);
    for (const { line, column, endColumn } of await check(text)) {
      expect(endColumn).toBeLessThanOrEqual((text.split("\n")[line - 1]?.length ?? -1) + 1);
      expect(column).toBeLessThanOrEqual(endColumn);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
