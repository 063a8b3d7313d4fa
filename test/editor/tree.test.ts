import { existsSync, mkdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { backdate } from "../parking/support/parking-home";
import {
  editorSuite,
  eventually,
  HOSTILE,
  jsonIn,
  SETTINGS,
  textOf,
  writeHistory,
  writeHostileSkill,
  writePlugin,
} from "./support/suite";

const { home, editor } = editorSuite(
  (home) => {
    const skills = [
      home.skill("alpha", "Short, absent in any atlas"),
      home.skill("bravo", "A long description that costs more than the others do. ".repeat(8)),
      home.skill("charlie", "Plan a trip by train across the mountains"),
      home.skill("switched-off", "Never wanted"),
      home.skill("charlie", "The project's own trip planner", { root: "project/.claude/skills" }),
      home.skill("for-codex", "Tune a database", { root: ".codex/skills" }),
      home.skill("for-cursor", "Lay out a page", { root: ".cursor/skills" }),
      writeHostileSkill(home),
    ];
    for (const path of skills) backdate(path, 90);
    home.write(".codex/skills/unreadable/SKILL.md", "No front matter.\n");
    home.write(SETTINGS, { skillOverrides: { "switched-off": "off" } });
    home.write(".skrt/config.json", { embedder: "off" });
    mkdirSync(home.path(".codex/sessions"));
    writeHistory(home, { charlie: 3, alpha: 1 });
  },
  { viewport: { width: 1280, height: 1100 } },
);

async function arrange(command: "Group" | "Sort", choice: string) {
  await editor.run(`Skill Router: ${command} skills by…`);
  await editor.pick(choice);
}

async function forBoth(action: string) {
  await editor.treeRow("alpha").click();
  await editor.treeRow("bravo").click({ modifiers: ["Control"] });
  await editor.menu("bravo", action);
}

/** The rows of one group. */
async function under(group: string): Promise<string[]> {
  const labels = await editor.treeLabels();
  const groups = await editor.page.locator('.part.sidebar [aria-level="1"] .label-name').allInnerTexts();
  const rest = labels.slice(labels.indexOf(group) + 1);
  const end = rest.findIndex((label) => groups.includes(label));
  return labels.includes(group) ? rest.slice(0, end < 0 ? undefined : end) : [];
}

const overrides = () => jsonIn(home, SETTINGS).skillOverrides;

describe("the tree", () => {
  it("shows the skills by source, with tokens and last use, and opens one on a click", async () => {
    await editor.page.getByRole("tab", { name: "Skills" }).click();
    await eventually(() => under("~/.claude/skills")).toEqual([
      HOSTILE.name,
      "alpha",
      "bravo",
      "charlie",
      "switched-off",
    ]);
    await textOf(editor.treeRow("alpha")).toMatch(/\d+ tokens · 2 days ago/);
    await textOf(editor.treeRow("bravo")).toContain("never used");
    await textOf(editor.treeRow("for-codex")).toContain("no history");
    await editor.treeRow("alpha").click();
    await editor.editorOf(home.path(".claude/skills/alpha/SKILL.md")).waitFor();
  });

  it("marks disabled, shadowed and unreadable skills, and groups by state", async () => {
    await textOf(editor.treeRow("switched-off")).toContain("disabled");
    await textOf(editor.treeRow("charlie")).toContain("shadowed");
    await textOf(editor.treeRow("unreadable")).toContain("unreadable ·");
    await arrange("Group", "State");
    await eventually(() => under("Shadowed")).toEqual(["charlie"]);
    await eventually(() => under("Disabled")).toEqual(["switched-off"]);
    await eventually(() => under("Unreadable")).toEqual(["unreadable"]);
  });

  it("groups by agent", async () => {
    await arrange("Group", "Agent");
    await eventually(() => under("Codex")).toEqual(["for-codex", "unreadable"]);
    await eventually(() => under("Claude Code")).toContain("bravo");
  });

  it("sorts by cost and by uses", async () => {
    await arrange("Sort", "Cost");
    await eventually(async () => (await under("Claude Code"))[0]).toBe("bravo");
    await arrange("Sort", "Uses");
    await eventually(async () => (await under("Claude Code")).slice(0, 2)).toEqual(["charlie", "alpha"]);
    await arrange("Sort", "Name");
    await arrange("Group", "Source");
    await eventually(() => under("~/.claude/skills")).toContain("alpha");
  });

  it("filters, and says when nothing is left", async () => {
    await editor.run("Skill Router: Filter skills…");
    const filter = editor.quickInput.getByPlaceholder("Words from a name");
    await filter.fill("nothing like it");
    await textOf(editor.page.locator(".part.sidebar")).toContain("No skills with “nothing like it”");
    await filter.fill("absent");
    await textOf(editor.page.locator(".part.sidebar")).toContain("No skills with “absent”");
    await filter.fill("cut database");
    await filter.press("Enter");
    await eventually(editor.treeLabels).toEqual(["~/.codex/skills", "for-codex"]);
    await editor.run("Skill Router: Clear filter");
    await eventually(editor.treeLabels).toContain("alpha");
  });

  it("keeps a skill's links and markup as text in its tooltip", async () => {
    await textOf(() => editor.tooltipOf(editor.treeRow(HOSTILE.name))).toContain(HOSTILE.description);
    expect(await editor.hover.locator("a, img, b, .codicon-flame, .codicon-zap").count()).toBe(0);
  });
});

describe("changes", () => {
  it("shows the plan for a multiple selection, and changes nothing on Cancel", async () => {
    const before = home.read(SETTINGS);
    await forBoth("Park…");
    await editor.pick("Claude Code");
    await textOf(editor.dialog).toMatch(/Park 2 skills in Claude Code.*alpha, bravo.*settings\.json.*tokens before/s);
    await editor.answer("Cancel");
    expect(home.read(SETTINGS)).toBe(before);
  });

  it("parks them, and Undo brings the file back byte for byte", async () => {
    const before = home.read(SETTINGS);
    await forBoth("Park…");
    await editor.pick("Claude Code");
    await editor.apply("Park 2 skills");
    await textOf(editor.treeRow("bravo")).toContain("parked");
    expect(overrides()).toMatchObject({ alpha: "name-only", bravo: "name-only" });
    await editor.toastButton("Done: Park", "Undo");
    await editor.toast("Done: Undo").waitFor();
    expect(home.read(SETTINGS)).toBe(before);
    await textOf(editor.treeRow("bravo")).not.toContain("parked");
  });

  it("disables and enables a multiple selection", async () => {
    await forBoth("Disable…");
    await editor.pick("Claude Code");
    await editor.apply("Disable 2 skills");
    await textOf(editor.treeRow("alpha")).toContain("disabled");
    expect(overrides()).toMatchObject({ alpha: "off", bravo: "off" });
    await forBoth("Enable…");
    await editor.apply("Unpark 2 skills");
    await textOf(editor.treeRow("alpha")).not.toContain("disabled");
    expect(overrides()).toEqual({ "switched-off": "off" });
  });

  it("pins a multiple selection, with the plan first and Undo after", async () => {
    await forBoth("Pin");
    await textOf(editor.dialog).toContain("alpha, bravo");
    await editor.answer("Pin");
    await textOf(editor.treeRow("alpha")).toContain("pinned");
    expect(jsonIn(home, ".skrt/config.json").pinned).toEqual(["alpha", "bravo"]);
    await editor.toastButton("Pinned 2 skills", "Undo");
    await textOf(editor.treeRow("alpha")).not.toContain("pinned");
  });

  it("moves a skill to the shelf for an agent that has no switch, and back", async () => {
    await editor.menu("for-cursor", "Park…");
    await textOf(editor.dialog).toContain("move the folder");
    await editor.apply("Move 1 skill to the shelf");
    await textOf(editor.treeRow("for-cursor")).toContain("parked");
    expect(existsSync(home.path(".cursor/skills/for-cursor"))).toBe(false);
    await editor.menu("for-cursor", "Unpark…");
    await editor.apply("Unpark 1 skill");
    expect(existsSync(home.path(".cursor/skills/for-cursor/SKILL.md"))).toBe(true);
    await textOf(editor.treeRow("for-cursor")).not.toContain("parked");
  });

  it("parks a plugin's skill with its plugin, and unparks it the same way", async () => {
    writePlugin(home, "from-plugin");
    await textOf(editor.treeRow("from-plugin")).toContain("tokens");
    await editor.run("Skill Router: Park…");
    await editor.pick("from-plugin");
    await editor.quickInput.getByRole("button", { name: "OK" }).click();
    // Cursor loads Claude Code's plugins too.
    await editor.pick("Claude Code");
    await editor.apply("Park 1 plugin");
    await textOf(editor.treeRow("from-plugin")).toContain("parked");
    expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": false });
    await editor.menu("from-plugin", "Unpark…");
    await editor.apply("Unpark 1 plugin");
    expect(jsonIn(home, SETTINGS).enabledPlugins).toEqual({ "tools@market": true });
  });

  it("undoes a change that was made with skrt", async () => {
    await home.skrt(["disable", "alpha", "--agent", "claude", "--yes"]);
    await textOf(editor.treeRow("alpha")).toContain("disabled");
    await editor.run("Skill Router: Undo last change…");
    await editor.apply("Undo: Disable 1 skill");
    await textOf(editor.treeRow("alpha")).not.toContain("disabled");
  });

  it("parks the unused, and keeps a skill's name plain in the plan", async () => {
    await editor.run("Skill Router: Park unused skills…");
    await editor.answerPrompt("how many days", "30");
    await textOf(editor.dialog).toContain("bravo");
    expect(await editor.dialog.locator(".dialog-message-container a").count()).toBe(0);
    await editor.apply("Park ");
    await textOf(editor.treeRow("bravo")).toContain("parked");
    expect(overrides().alpha).toBeUndefined();
  });
});

describe("the status bar", () => {
  it("warns when parked skills have lost their way back, and one click mends it", async () => {
    home.write(SETTINGS, { ...jsonIn(home, SETTINGS), hooks: undefined });
    await editor.statusItem("repair").click();
    await editor.toast("Done: Repair").waitFor();
    expect(jsonIn(home, SETTINGS).hooks).toBeDefined();
    await editor.statusItem("repair").waitFor({ state: "detached" });
  });

  it("shows the figures of `skrt doctor` for the agent used most recently, and every agent in its tooltip", async () => {
    const { listing } = (await home.json(["doctor", "--json", "--agent", "claude"])).agents[0];
    const figures = [listing.tokens, listing.budget_tokens].map((value) => value.toLocaleString("en")).join(" / ");
    await textOf(editor.statusBar).toContain(`Claude Code: ${figures} tokens`);
    await eventually(() => editor.statusBar.getAttribute("class")).not.toContain("warning-kind");
    await textOf(() => editor.tooltipOf(editor.statusBar)).toMatch(/Claude Code.*Codex.*Cursor/s);
  });

  it("turns to the warning colour while descriptions are cut, and the tree marks who is", async () => {
    home.write(SETTINGS, { ...jsonIn(home, SETTINGS), skillListingBudgetFraction: 0.00001 });
    await textOf(editor.statusBar).toMatch(/\d+ cut/);
    await eventually(() => editor.statusBar.getAttribute("class")).toContain("warning-kind");
    await textOf(editor.treeRow("alpha")).toContain("cut");
  });

  it("shows the agent that the user chooses, and a click opens the report", async () => {
    await editor.run("Skill Router: Choose the status bar's agent…");
    await editor.pick("Codex");
    await textOf(editor.statusBar).toContain("Codex");
    await editor.statusBar.click();
    await textOf(editor.activeTab).toContain("Skill Report");
  });
});
