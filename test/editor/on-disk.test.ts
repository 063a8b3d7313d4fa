import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { jsonLines } from "../support/transcripts";
import { editorSuite, eventually, jsonIn, SETTINGS, textOf, writeHistory } from "./support/suite";

const PROJECT_SKILLS = "project/.claude/skills";

const { home, editor } = editorSuite(
  (home) => {
    home.skill("trips", "Plan a trip by train");
    home.write(
      ".claude/skills/old-folder/SKILL.md",
      "---\nname: boats\ndescription: Plan a trip by boat\n---\nSteps.\n",
    );
    home.skill("in-second", "Write a newsletter. ".repeat(30), { root: "second/.claude/skills" });
    home.skill("doomed", "Soon deleted", { root: "extra" });
    for (const folder of ["project", "second"]) home.write(`${folder}/notes.txt`, "Notes\n");
    home.write("both.code-workspace", { folders: [{ path: "project" }, { path: "second" }] });
    home.write(".skrt/config.json", { embedder: "off", skill_dirs: ["~/extra"], pinned: ["doomed"] });
    writeHistory(home, { trips: 3 });
  },
  { open: "both.code-workspace" },
);

const card = () => editor.webview.getByRole("tab", { selected: true });

async function figuresIn(folder: string): Promise<string> {
  const { listing } = (await home.json(["doctor", "--json", "--agent", "claude"], { cwd: home.path(folder) }))
    .agents[0];
  return [listing.tokens, listing.budget_tokens].map((value) => value.toLocaleString("en")).join(" / ");
}

describe("the tree", () => {
  it("follows a skills folder that was made together with its parent", async () => {
    await editor.page.getByRole("tab", { name: "Skills" }).click();
    await eventually(editor.treeLabels).toContain("trips");
    mkdirSync(home.path(PROJECT_SKILLS, "one"), { recursive: true });
    home.skill("one", "Short", { root: PROJECT_SKILLS });
    await textOf(editor.treeRow("one")).toMatch(/\D\d tokens/);
    home.skill("one", "Much longer now. ".repeat(9), { root: PROJECT_SKILLS });
    await textOf(editor.treeRow("one")).toMatch(/\d\d tokens/);
    home.skill("two", "Another", { root: PROJECT_SKILLS });
    await eventually(editor.treeLabels).toContain("two");
    rmSync(home.path(PROJECT_SKILLS, "one"), { recursive: true });
    await eventually(editor.treeLabels).not.toContain("one");
  });

  it("shows the counts when sorted by uses, and filters by folder name", async () => {
    await editor.run("Skill Router: Sort skills by…");
    await editor.pick("Uses");
    await textOf(editor.treeRow("trips")).toContain("3 uses");
    await editor.run("Skill Router: Filter skills…");
    await editor.quickInput.getByPlaceholder("Words from a name").fill("old-folder");
    await editor.input.press("Enter");
    await eventually(editor.treeLabels).toEqual(["~/.claude/skills", "boats"]);
    await editor.run("Skill Router: Clear filter");
    await eventually(editor.treeLabels).toContain("trips");
  });

  it("pins once on a double click", async () => {
    await editor.treeRow("boats").hover();
    await editor
      .treeRow("boats")
      .getByRole("button", { name: "Pin", exact: true })
      .evaluate((button: HTMLElement) => {
        button.click();
        button.click();
      });
    await editor.toast("Pinned boats").waitFor();
    // The answer to a later command shows that both clicks have been dealt with.
    await editor.run("Skill Router: Suggest pins from usage…");
    await editor.row("trips").waitFor();
    expect(await editor.toasts.count()).toBe(1);
  });

  it("offers to unpin a deleted skill, and to remove a deleted folder", async () => {
    rmSync(home.path("extra"), { recursive: true });
    await eventually(editor.treeLabels).not.toContain("doomed");
    await editor.run("Skill Router: Unpin");
    await textOf(editor.row("doomed")).toContain("no such skill here");
    await editor.pick("doomed");
    await editor.quickInput.getByRole("button", { name: "OK" }).click();
    await editor.toast("Unpinned doomed").waitFor();
    await editor.run("Skill Router: Remove a skills folder…");
    await editor.pick("~/extra");
    await editor.toast("is no longer searched").waitFor();
    expect(jsonIn(home, ".skrt/config.json")).toMatchObject({ skill_dirs: [], pinned: ["boats"] });
  });
});

describe("the status bar and the report", () => {
  it("follow the active editor's folder, and stay with it while the report is in front", async () => {
    const [first, second] = [await figuresIn("project"), await figuresIn("second")];
    expect(first).not.toBe(second);
    await textOf(editor.statusBar).toContain(`Claude Code in project: ${first}`);
    await editor.openFile(home.path("second/notes.txt"));
    await textOf(editor.statusBar).toContain(`Claude Code in second: ${second}`);
    await editor.statusBar.click();
    await textOf(editor.activeTab).toContain("Skill Report: second");
    await textOf(editor.webview.getByRole("grid")).toContain("in-second");
    await textOf(card()).toContain(`${second.split(" ")[0]} tokens`);
    await editor.screenshot("multi-root");
  });

  it("both follow a session that starts on another model", async () => {
    const before = await figuresIn("second");
    const reply = { type: "assistant", timestamp: new Date().toISOString(), message: { model: "claude-haiku-4-5" } };
    const project = home.path("second").replace(/[^a-zA-Z0-9]/g, "-");
    home.write(`.claude/projects/${project}/new.jsonl`, jsonLines(reply));
    const after = await figuresIn("second");
    expect(after).not.toBe(before);
    await textOf(editor.statusBar).toContain(after);
    await textOf(card()).toContain(`Budget ${after.split(" / ")[1]}`);
  });

  it("both say when the hook is gone, though nothing is parked", async () => {
    await home.skrt(["connect", "--agent", "claude", "--yes"]);
    await textOf(editor.webview.getByRole("tabpanel")).toContain("Connected");
    home.write(SETTINGS, { ...jsonIn(home, SETTINGS), hooks: undefined });
    await textOf(editor.webview.getByRole("tabpanel")).toMatch(/needs attention.*hook.* is missing/s);
    await textOf(() => editor.tooltipOf(editor.statusItem("repair"))).toMatch(/hook.* is missing/);
    await editor.screenshot("repair");
    await editor.statusItem("repair").click();
    await editor.toast("Done: Repair").waitFor();
    await editor.statusItem("repair").waitFor({ state: "detached" });
  });

  it("keeps the tooltip short for a long repair, and shows the plan on a click", async () => {
    const names = Array.from({ length: 126 }, (_, at) => `a-long-skill-name-${at}`);
    for (const name of names) home.skill(name, "Does a job");
    await home.skrt(["park", ...names, "--agent", "claude", "--yes"]);
    home.write(SETTINGS, {});
    await textOf(() => editor.tooltipOf(editor.statusItem("repair"))).toContain("Click to see the repair");
    expect((await editor.hover.first().boundingBox())?.height).toBeLessThan(300);
    await editor.screenshot("long-repair");
    await editor.statusItem("repair").click();
    await editor.apply("Repair");
    expect(Object.keys(jsonIn(home, SETTINGS).skillOverrides)).toHaveLength(126);
  });
});

it("offers no parking while the settings cannot be parsed", async () => {
  await editor.run("Skill Router: Filter skills…");
  await editor.quickInput.getByPlaceholder("Words from a name").fill("plan a trip");
  await editor.input.press("Enter");
  await eventually(editor.treeLabels).toEqual(["~/.claude/skills", "trips", "boats"]);
  const parkButtons = () => editor.treeRow("trips").locator('[aria-label="Park…"]').count();
  await eventually(parkButtons).toBe(1);
  home.write(SETTINGS, "{ oops");
  await eventually(parkButtons).toBe(0);
  await textOf(() => editor.tooltipOf(editor.treeRow("trips"))).toContain("until you fix ~/.claude/settings.json");
  await textOf(editor.webview.getByRole("tabpanel")).toContain("settings file cannot be used");
  expect(await editor.webview.getByRole("button", { name: /^Park / }).count()).toBe(0);
  await editor.screenshot("unparsed-settings");
});

it("marks a skill whose front matter starts late, although the listing is over its budget", async () => {
  home.write(SETTINGS, {});
  await textOf(editor.treeRow("boats")).toContain("cut");
  const boats = ".claude/skills/old-folder/SKILL.md";
  home.write(boats, `\n${home.read(boats)}`);
  await textOf(editor.treeRow("boats")).toContain("unreadable");
});
