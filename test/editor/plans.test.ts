import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { backdate } from "../parking/support/parking-home";
import { editorSuite, eventually, jsonIn, SETTINGS, textOf, writeHistory, writePlugin } from "./support/suite";

const MANY = 80;

const { home, editor } = editorSuite(
  (home) => {
    for (let at = 0; at < MANY; at++) backdate(home.skill(`unused-${100 + at}`, `Job ${at}`), 90);
    backdate(home.skill("a-favourite", "Plan a trip"), 90);
    home.skill("in-second", "Write a newsletter", { root: "second/.claude/skills" });
    home.write("both.code-workspace", { folders: [{ path: "project" }, { path: "second" }] });
    home.write(".skrt/config.json", { embedder: "off" });
    writePlugin(home, "saw", "drill");
    writeHistory(home, { "a-favourite": 1 });
  },
  { open: "both.code-workspace" },
);

const overrides = () => jsonIn(home, SETTINGS).skillOverrides ?? {};
const planTab = () => editor.textTab("Plan");

async function parkUnused(days: number) {
  await editor.run("Skill Router: Park unused skills…");
  await editor.answerPrompt("how many days", String(days));
}

async function unparkAll(title: string) {
  await editor.run("Skill Router: Unpark all skills…");
  await editor.apply(title);
  expect(overrides()).toEqual({});
}

it("says when there is nothing to unpark", async () => {
  await editor.run("Skill Router: Unpark all skills…");
  await textOf(editor.dialog).toMatch(/Nothing to change.*Nothing is parked/s);
  await editor.answer("OK");
});

it("sums up a long plan, hook included, for the period that the user gives", async () => {
  await parkUnused(1);
  await textOf(editor.dialog).toMatch(
    /Park 81 skills.* tokens before.*a-favourite, .* and 75 more.*Install the prompt hook of Claude Code/s,
  );
  await editor.answer("Cancel");
});

it("shows all of a long plan in a tab, which changes nothing until its button is pressed", async () => {
  await parkUnused(30);
  await editor.answer("Show all");
  await textOf(planTab()).toMatch(/unused-100.*unused-179/s);
  expect(overrides()).toEqual({});
  await editor.page.getByRole("button", { name: "Apply this plan" }).click();
  await editor.toast(`Done: Park ${MANY} skills`).waitFor();
  await planTab().waitFor({ state: "detached" });
  expect(Object.values(overrides())).toEqual(Array(MANY).fill("name-only"));
  await unparkAll(`Unpark ${MANY} skills`);
});

it("hides the names too, after a plan of its own", async () => {
  await parkUnused(30);
  await editor.answer("Hide names too…");
  await textOf(editor.dialog).toContain("Not even the names stay listed");
  await editor.apply(`Park ${MANY} skills`);
  expect(Object.values(overrides())).toEqual(Array(MANY).fill("user-invocable-only"));
  await unparkAll(`Unpark ${MANY} skills`);
});

it("hides the name of a skill that is parked already", async () => {
  await home.skrt(["park", "a-favourite", "--yes"]);
  await editor.page.getByRole("tab", { name: "Skills" }).click();
  await textOf(editor.treeRow("a-favourite")).toMatch(/parked · [1-9]/);
  await editor.menu("a-favourite", "Hide the name too…");
  await editor.apply("Park 1 skill");
  await textOf(editor.treeRow("a-favourite")).toContain("parked · 0 tokens");
  await unparkAll("Unpark 1 skill");
});

it("parks a plugin, offers it no more, and brings it back with all the rest", async () => {
  await editor.run("Skill Router: Park a plugin…");
  await textOf(editor.row("tools@market")).toContain("2 skills");
  await editor.pick("tools@market");
  await editor.apply("Park 1 plugin");
  expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": false });
  await editor.run("Skill Router: Park a plugin…");
  await editor.toast("No plugin with skills is enabled").waitFor();
  await unparkAll("Unpark 1 plugin");
  expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": true });
});

it("unparks a plugin by its own command, right after skrt has parked it", async () => {
  await home.skrt(["park", "--plugin", "tools", "--yes"]);
  await editor.run("Skill Router: Unpark a plugin…");
  await editor.pick("tools@market");
  await editor.apply("Unpark 1 plugin");
  expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": true });
});

it("parks by pattern for this project alone, and applies a set-up that was edited by hand", async () => {
  await editor.run("Skill Router: Park skills by pattern…");
  await editor.answerPrompt("stands for any text", "unused-10*");
  await textOf(editor.dialog).toContain("Park 10 skills");
  await editor.screenshot("plan");
  await editor.answer("Only in this project…");
  await editor.apply("Park 10 skills in Claude Code, for this project");
  expect(jsonIn(home, "project/.skrt.json").agents).toEqual({ claude: { parked: ["unused-10*"] } });
  expect(overrides()).toEqual({});
  home.write("project/.skrt.json", {});
  await editor.run("Skill Router: Apply the set-up…");
  await textOf(editor.dialog).toContain("Unpark in Claude Code, for one project");
  await editor.apply("Apply the set-up");
  expect(existsSync(home.path("project/.claude/settings.local.json"))).toBe(false);
});

it("gives the cost of a skill in the workspace's second folder, and parks it", async () => {
  await editor.run("Skill Router: Filter skills…");
  await editor.quickInput.getByPlaceholder("Words from a name").fill("newsletter");
  await editor.input.press("Enter");
  await eventually(editor.treeLabels).toEqual(["~/second/.claude/skills", "in-second"]);
  await textOf(editor.treeRow("in-second")).toMatch(/[1-9]\d* tokens/);
  await editor.menu("in-second", "Park…");
  await editor.apply("Park 1 skill");
  await textOf(editor.treeRow("in-second")).toContain("parked");
  await editor.menu("in-second", "Unpark…");
  await editor.apply("Unpark 1 skill");
  await textOf(editor.treeRow("in-second")).not.toContain("parked");
});
