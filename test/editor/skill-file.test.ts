import { existsSync, mkdirSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { editorSuite, eventually, textOf, writeHistory } from "./support/suite";

const file = (folder: string, name = "SKILL.md") => `project/.agents/skills/${folder}/${name}`;
/** Each has its own, because skills with the same description get a warning. */
const DESCRIPTIONS = { marked: "Tune a piano", lower: "Bake rye bread", mended: "Prune an apple tree" };
const sound = (name: string) =>
  `---\nname: ${name}\ndescription: ${DESCRIPTIONS[name] ?? "Knit a scarf"}\n---\nSteps.\n`;

const { home, editor } = editorSuite(
  (home) => {
    home.skill("trips", "Plan a trip by train");
    home.write(
      file("colon"),
      "---\r\nname: colon\r\ndescription: Use when: a trip needs planning\r\n---\r\nSteps.\r\n",
    );
    home.write(file("marked"), `\uFEFF${sound("marked")}`);
    home.write(file("lower", "skill.md"), sound("lower"));
    home.write(file("closed"), "---\nname: closed\n---\n");
    for (const name of ["mended", "deleted"]) home.write(file(name), `---\nname: ${name}\n---\n`);
    home.write(file("one-fix"), sound("One Fix"));
    home.skill("trips", "Plan a trip by boat", { root: "project/.claude/skills" });
    home.write(".skrt/config.json", { embedder: "off" });
    for (const agent of [".codex", ".copilot"]) mkdirSync(home.path(agent));
    writeHistory(home, { trips: 3 });
  },
  { settings: { "files.autoSave": "off" } },
);

const problems = () => editor.page.locator(".markers-panel .monaco-list-row");
const squiggles = (path: string) => editor.editorOf(home.path(path)).locator(".squiggly-error, .squiggly-warning");

async function quickFix(path: string, line: number, title: string) {
  await editor.openFile(home.path(path));
  await squiggles(path).first().waitFor();
  await editor.page.keyboard.press("Control+Home");
  for (let at = 1; at < line; at++) await editor.page.keyboard.press("ArrowDown");
  const offer = editor.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
  // The editor drops the request when diagnostics arrive in the same moment.
  await eventually(async () => {
    if ((await offer.count()) === 0) await editor.page.keyboard.press("Control+.");
    return offer.waitFor({ timeout: 5000 }).then(
      () => true,
      () => false,
    );
  }).toBe(true);
  expect(await editor.page.locator(".action-widget .monaco-list-row", { hasText: title }).count()).toBe(1);
  await editor.page.keyboard.press("Enter");
}

it("gives a skill's cost and uses in a CodeLens", async () => {
  await editor.openFile(home.path(".claude/skills/trips/SKILL.md"));
  await textOf(editor.page.locator(".codelens-decoration")).toMatch(
    /Claude Code: \d+ tokens a turn · 3 uses, last 2 days ago/,
  );
});

it("checks the text as it is typed, before it is saved", async () => {
  await editor.run("View: Focus Problems (Errors, Warnings, Infos)");
  await editor.openFile(home.path(".claude/skills/trips/SKILL.md"));
  await editor.page.keyboard.press("Control+Home");
  await editor.page.keyboard.press("ArrowDown");
  await editor.page.keyboard.press("End");
  await editor.page.keyboard.type("_X");
  await textOf(problems()).toMatch(/trips_X.*skrt.*Ln 2/s);
  await editor.run("File: Revert File");
  await textOf(problems()).not.toMatch(/trips_X/);
});

it("quotes a colon that some agents cannot read, and keeps the line ends", async () => {
  await quickFix(file("colon"), 3, "Put the description in quotes");
  await eventually(() => squiggles(file("colon")).count()).toBe(0);
  await editor.page.keyboard.press("Control+S");
  await eventually(() => home.read(file("colon"))).toContain('description: "Use when: a trip needs planning"\r\n');
});

it("removes a byte order mark, which the editor hides, for good", async () => {
  await quickFix(file("marked"), 1, "Remove the byte order mark");
  await eventually(() => home.read(file("marked"))).toBe(sound("marked"));
  await eventually(() => squiggles(file("marked")).count()).toBe(0);
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.type("!");
  await editor.page.keyboard.press("Control+S");
  await eventually(() => home.read(file("marked"))).toBe(`${sound("marked")}!`);
});

it("offers one fix once, however many findings it mends", async () => {
  await quickFix(file("one-fix"), 2, "Name it one-fix");
  await editor.page.keyboard.press("Control+S");
  await eventually(() => home.read(file("one-fix"))).toBe(sound("one-fix"));
});

it("renames a file whose case is wrong", async () => {
  await quickFix(file("lower", "skill.md"), 1, "Rename to SKILL.md");
  await eventually(() => existsSync(home.path(file("lower")))).toBe(true);
  expect(home.read(file("lower"))).toBe(sound("lower"));
});

it("lists the problems of files that are not open", async () => {
  await editor.run("Skill Router: Check all skills");
  await editor.run("View: Toggle Maximized Panel");
  await textOf(problems()).toMatch(/closed.*description/s);
});

it("keeps that list true as files change on disk, open and close", async () => {
  await textOf(problems()).toMatch(/deleted/);
  await textOf(problems()).toMatch(/mended/);
  await editor.run("View: Toggle Maximized Panel");
  const clashing = home.path("project/.claude/skills/trips/SKILL.md");
  for (const path of [home.path(file("closed")), clashing]) {
    await editor.openFile(path);
    await squiggles(path).first().waitFor();
  }
  await editor.run("View: Close All Editors");
  home.write(file("mended"), sound("mended"));
  rmSync(home.path(file("deleted")));
  await editor.run("View: Toggle Maximized Panel");
  await textOf(problems()).not.toMatch(/deleted|mended/);
  await textOf(problems()).toMatch(/closed.*no description/s);
  await textOf(problems()).toContain("name-clash");
});
