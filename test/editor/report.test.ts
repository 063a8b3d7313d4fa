import { expect, it } from "vitest";
import { backdate } from "../parking/support/parking-home";
import { editorSuite, eventually, jsonIn, SETTINGS, textOf, writeHistory, writePlugin } from "./support/suite";

const MARKUP = '<img src="x" onerror="alert(1)"> <a href="command:workbench.action.quit">quit</a> $(flame)';

const { home, editor } = editorSuite((home) => {
  for (let index = 100; index < 400; index++) {
    backdate(home.skill(`skill-${index}`, `Job ${index}. ${"Says at length when to choose it. ".repeat(6)}`), 90);
  }
  backdate(home.skill("<b>markup", MARKUP), 90);
  home.skill("for-codex", "Only Codex has it", { root: ".codex/skills" });
  writeHistory(home, { "skill-399": 5, "skill-200": 2 });
  // Claude Code gives its budget first to the skills in its own counters.
  const counter = { usageCount: 1, lastUsedAt: Date.now() };
  home.write(".claude.json", { skillUsage: { "skill-399": counter, "skill-200": counter } });
});

const row = (name: string) =>
  editor.webview.getByRole("row").filter({ has: editor.webview.getByText(name, { exact: true }) });
const firstName = () => textOf(editor.webview.locator("#row-0 .name"));
const search = (text: string) => editor.webview.getByLabel("Filter skills").fill(text);
const listedTokens = async () => (await home.json(["doctor", "--json", "--agent", "claude"])).agents[0].listing.tokens;

it("shows a budget bar for each agent, where the tokens go, and only the rows in view", async () => {
  await editor.run("Skill Router: Show report");
  await textOf(editor.webview.getByRole("tab", { selected: true })).toMatch(
    /Claude Code.*Budget 10,000.*descriptions cut/s,
  );
  await textOf(editor.webview.locator(".legend")).toMatch(/Used \d+% 2 skills.*Never used \d+% 299 skills/s);
  await eventually(() => editor.webview.locator(".tile.used").count()).toBe(2);
  expect(await editor.webview.locator(".bar .limit").count()).toBe(2);
  expect(await editor.webview.getByRole("row").count()).toBeLessThan(60);
});

it("keeps a skill's text as text", async () => {
  await search("markup");
  await textOf(row("<b>markup")).toContain(MARKUP);
  expect(await editor.webview.locator("main img, main a, .row b").count()).toBe(0);
  await search("");
});

it("sorts, and works by keyboard", async () => {
  await editor.webview.getByRole("button", { name: "Uses" }).press("Enter");
  await firstName().toBe("skill-399");
  const grid = editor.webview.getByRole("grid");
  for (const key of ["End", "Home", "ArrowDown"]) await grid.press(key);
  // A new report must leave the reader on the same row.
  const before = await editor.webview.locator("#tab-codex").innerText();
  home.skill("newcomer", "Arrives meanwhile", { root: ".codex/skills" });
  await eventually(() => editor.webview.locator("#tab-codex").innerText()).not.toBe(before);
  await grid.press("Space");
  await eventually(() => row("skill-200").getAttribute("aria-selected")).toBe("true");
  await grid.press("Enter");
  await editor
    .editorOf(home.path(".claude/skills/skill-200/SKILL.md"))
    .locator("[role=textbox]:focus")
    .waitFor({ state: "attached" });
});

it("keeps each agent's ticks when another agent is shown", async () => {
  await editor.run("Skill Router: Show report");
  await editor.webview.locator("#tab-codex").click();
  await row("for-codex").waitFor();
  await editor.webview.locator("#tab-claude").click();
  await eventually(() => row("skill-200").getAttribute("aria-selected")).toBe("true");
});

it("leaves most room to the names beside two side bars, and keeps the tick bar clear of notifications", async () => {
  await editor.run("View: Toggle Secondary Side Bar Visibility");
  const width = async (selector: string) => (await editor.webview.locator(selector).boundingBox())?.width ?? 0;
  await eventually(() => width("#grid")).toBeLessThan(700);
  expect(await width("#row-0 .by-name")).toBeGreaterThan(230);
  await editor.run("Skill Router: Remove a git source…");
  const toast = await editor.toast("There are no git sources").boundingBox();
  await row("skill-200").scrollIntoViewIfNeeded();
  const bar = await editor.webview.locator(".tick-bar").boundingBox();
  expect(bar.y + bar.height).toBeLessThan(toast.y / 2);
  await editor.screenshot("narrow-report");
  await editor.run("View: Toggle Secondary Side Bar Visibility");
  await editor.openFile(home.path(".claude/skills/skill-200/SKILL.md"));
});

it("keeps the ticks while hidden and through the child's death, and parks them for the saving that it showed", async () => {
  await editor.run("Skill Router: Show report");
  await eventually(() => row("skill-200").getAttribute("aria-selected")).toBe("true");
  process.kill(editor.childPid() ?? Number.NaN, "SIGKILL");
  await row("skill-399").getByRole("checkbox").click();
  const saving = editor.webview.locator(".saving[aria-busy=false]");
  await textOf(saving).toMatch(/^Parking 2 skills .* → [\d,]+ tokens/);
  const promised = Number(/→ ([\d,]+)/.exec(await saving.innerText())?.[1]?.replaceAll(",", ""));
  await editor.webview.getByRole("button", { name: "Park 2…" }).click();
  await editor.apply("Park 2 skills");
  await textOf(row("skill-399")).toContain("name (parked)");
  expect(await listedTokens()).toBe(promised);
});

it("offers to unpark what is used often", async () => {
  await editor.webview.getByRole("button", { name: "Unpark…" }).click();
  await editor.apply("Unpark 1 skill");
  expect(jsonIn(home, SETTINGS).skillOverrides).toEqual({ "skill-200": "name-only" });
  await textOf(row("skill-399")).toContain("full");
});

it("unparks ticked skills and a ticked plugin's together", async () => {
  writePlugin(home, "skill-200-saw", "skill-200-drill");
  await home.skrt(["park", "--plugin", "tools@market", "--yes"]);
  await search("skill-200");
  await textOf(row("tools:skill-200-saw")).toContain("parked");
  await editor.webview.getByLabel("Tick every skill shown").click();
  await editor.webview.getByRole("button", { name: "Unpark 3…" }).click();
  await textOf(editor.dialog).toContain("tools@market");
  await textOf(editor.dialog).not.toContain("Nothing changes");
  await editor.screenshot("unpark-plugin");
  await editor.apply("Unpark");
  expect(jsonIn(home, SETTINGS).skillOverrides ?? {}).toEqual({});
  expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": true });
  await search("");
  await home.skrt(["park", "skill-200", "--yes"]);
});

it("parks the unused with one button", async () => {
  await editor.webview.getByRole("button", { name: "Fit the listing…" }).click();
  await editor.apply("Park 299 skills");
  await textOf(editor.webview.getByRole("tab", { selected: true })).toContain("Nothing is cut");
  expect(Object.keys(jsonIn(home, SETTINGS).skillOverrides)).toHaveLength(300);
});

it("turns to another agent with the arrow keys, and calls nothing unused without history", async () => {
  await editor.webview.getByRole("tab", { selected: true }).press("ArrowRight");
  await textOf(row("for-codex")).toContain("no history");
});

it("connects an agent whose budget cuts skills", async () => {
  for (let index = 0; index < 60; index++)
    home.skill(`long-${index}`, "Goes on. ".repeat(100), { root: ".codex/skills" });
  await textOf(editor.webview.getByRole("tab", { selected: true })).toMatch(/6\d descriptions not sent/);
  await editor.webview.getByRole("button", { name: "Connect…" }).click();
  await editor.apply("Connect Codex");
  await textOf(editor.statusItem("repair")).toContain("Check skill set-up");
  await textOf(editor.webview.getByRole("tabpanel")).toContain("awaiting your approval");
});

it("opens the text that the agent is sent", async () => {
  await editor.webview.getByRole("button", { name: "Show the listing" }).press("Enter");
  await textOf(editor.textTab("Codex listing")).toMatch(/for-codex: .*for-codex\/SKILL\.md/);
});
