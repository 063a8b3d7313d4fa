import { expect, it } from "vitest";
import { editorSuite, eventually, jsonIn, textOf, writeHistory } from "./support/suite";

const ROOT = "project/.claude/skills";
const PDF = `${ROOT}/pdf/SKILL.md`;
const MERGE = "merge these two PDF files";
const RECEIPTS = "scan my paper receipts into expense records";

const { home, editor } = editorSuite(
  (home) => {
    home.skill("pdf", "Merge, split and rotate PDF files, and fill in PDF forms.", { root: ROOT });
    home.skill("expenses", "Keep a budget of monthly expense records.", { root: ROOT });
    home.skill("deploy", "Deploy the web service to the staging cluster, and roll back a failed release.");
    home.skill("ship", "Deploy a release of the web service to the staging cluster, and roll back when it failed.");
    home.write(`${ROOT}/pdf/evals/trigger-evals.json`, [
      { query: MERGE, should_trigger: true },
      { query: RECEIPTS, should_trigger: true },
    ]);
    writeHistory(home, { deploy: 3 });
  },
  { settings: { "files.autoSave": "off", "testing.automaticallyOpenTestResults": "neverOpen" } },
);

const rows = () => editor.page.locator(".test-explorer .monaco-list-row");
const stateOf = (label: string) => eventually(() => rows().filter({ hasText: label }).getAttribute("aria-label"));

it("runs the cases from the Test Explorer, and shows the rival of a failure", async () => {
  await editor.run("Testing: Focus on Test Explorer View");
  await rows().filter({ hasText: "trigger-evals.json" }).click();
  await editor.run("Test: Run All Tests");
  await stateOf(MERGE).toContain("Passed");
  await stateOf(RECEIPTS).toContain("Failed");
  await rows().filter({ hasText: RECEIPTS }).click();
  await textOf(editor.page.locator(".test-output-peek")).toContain("but expenses wins");
  await editor.screenshot("triggers");
});

it("runs them again when the skill is saved", async () => {
  await editor.openFile(home.path(PDF));
  await editor.page.keyboard.press("Control+Home");
  for (const key of ["ArrowDown", "ArrowDown", "End", "ArrowLeft"]) await editor.page.keyboard.press(key);
  await editor.page.keyboard.insertText(" Scan paper receipts into expense records.");
  await editor.page.keyboard.press("Control+S");
  await stateOf(RECEIPTS).toContain("Passed");
});

it("adds the request of Route skill as a case, and runs it", async () => {
  const request = "plan my monthly budget";
  await editor.run("Skill Router: Route skill");
  await editor.input.fill(request);
  await editor.row("expenses").hover();
  await editor.row("expenses").getByRole("button", { name: "Add as a trigger case" }).click();
  await editor.pick("Should trigger");
  await eventually(() => jsonIn(home, `${ROOT}/expenses/evals/trigger-evals.json`)).toEqual([
    { query: request, should_trigger: true },
  ]);
  await stateOf("expenses").toContain("Passed");
});

it("groups competing skills in the report, and parks all but one", async () => {
  await editor.run("Skill Router: Show report");
  await textOf(editor.webview.locator(".competing")).toMatch(/deploy 3 uses.*ship 0 uses/s);
  await editor.screenshot("competing");
  await editor.webview.getByRole("button", { name: "Keep deploy and park" }).click();
  await textOf(editor.dialog).toContain("ship");
  expect(await editor.dialog.innerText()).not.toContain("deploy");
});
