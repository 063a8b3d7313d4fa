import { rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { editorSuite, eventually, HOSTILE, jsonIn, textOf, writeHistory, writeHostileSkill } from "./support/suite";

const { home, editor } = editorSuite((home) => {
  home.skill("pdf", "Merge, split and fill in PDF documents and forms");
  home.skill("slides", "Build presentation decks with speaker notes");
  home.skill("incident-review", "Write a postmortem after a production outage");
  home.skill("a-notes-tool", "Keep a diary");
  home.skill("minutes", "Notes from meetings: turn notes into minutes, and share the notes");
  home.write("project/request.txt", "fill in this PDF form\nand send it back");
  home.write(".skrt/config.json", { pinned: ["slides"] });
  writeHostileSkill(home);
  writeHistory(home, { "incident-review": 2 });
});

async function route(request: string) {
  await editor.run("Skill Router: Route skill");
  await editor.quickInput.getByPlaceholder("Describe a task").fill(request);
}

async function press(skill: string, button: string) {
  const row = editor.row(skill);
  await row.filter({ hasText: "%" }).waitFor();
  await editor.quickInput.locator(".monaco-progress-container.active").waitFor({ state: "detached" });
  await row.hover();
  await row.getByLabel(button, { exact: true }).click();
}

const first = async () => (await editor.rowLabels())[0];

describe("Route skill", () => {
  it("opens from its keybinding, on the pinned and recently used skills", async () => {
    await textOf(editor.statusBar).toContain("Claude Code");
    await editor.page.keyboard.press("Shift+Alt+S");
    await eventually(editor.rowLabels).toEqual(["slides", "incident-review"]);
    await textOf(editor.row("incident-review")).toContain("2 uses, last 2 days ago");
  });

  it("ranks as you type, with confidence, reason and state, and Enter opens the skill", async () => {
    await route("");
    await editor.input.pressSequentially("merge two PDF files");
    await eventually(first).toBe("pdf");
    await textOf(editor.row("pdf")).toMatch(/\d+% · listed · \S+/);
    await editor.input.press("Enter");
    await editor.editorOf(home.path(".claude/skills/pdf/SKILL.md")).waitFor();
  });

  it("remembers what was chosen", async () => {
    await route("");
    await eventually(editor.rowLabels).toEqual(["slides", "pdf", "incident-review"]);
  });

  it("opens the answer to what was typed when Enter comes before it", async () => {
    await route("");
    await editor.page.keyboard.type("incident review\n");
    await editor.editorOf(home.path(".claude/skills/incident-review/SKILL.md")).waitFor();
  });

  it("uses the bundled model, across languages", async () => {
    await route("Präsentationsfolien für meinen Vortrag erstellen");
    await eventually(first).toBe("slides");
  });

  it("keeps the order of `skrt query`, although a lower row's label matches what was typed", async () => {
    home.skill("note-sketcher", "Draw musical scores");
    const { results } = await home.json(["query", "notes"]);
    const names = results.map(({ name }: { name: string }) => name);
    await route("notes");
    await eventually(async () => (await editor.rowLabels()).filter((name) => names.includes(name))).toEqual(names);
    expect(names.indexOf("minutes")).toBeLessThan(names.indexOf("note-sketcher"));
  });

  it("says when nothing matches", async () => {
    await route("asdfgh qwerty");
    await eventually(first).toBe("No skill matches this request");
  });

  it("shows a skill's icons, links and markup as plain text", async () => {
    await route("zebra care");
    const row = editor.rows.filter({ hasText: "Zebra care" });
    await textOf(row).toContain(HOSTILE.name);
    await textOf(row).toContain(HOSTILE.description);
    expect(await editor.rows.locator(".codicon-zap, .codicon-flame, img, b, a[href]").count()).toBe(0);
    await textOf(() => editor.tooltipOf(row.getByText("$(flame)"))).toContain(
      "[site](https://example.com) ![picture](x.png) <img",
    );
    expect(await editor.hover.locator("img").count()).toBe(0);
    await row.hover();
    await row.getByLabel("Pin", { exact: true }).click();
    await textOf(editor.toasts).toContain("Pinned $(zap)[run]");
    expect(await editor.toasts.locator(".notification-list-item-message a").count()).toBe(0);
  });

  it("pins and unpins in the config that skrt reads", async () => {
    await route("pdf");
    await press("pdf", "Pin");
    await eventually(() => jsonIn(home, ".skrt/config.json").pinned).toContain("pdf");
    await textOf(editor.row("pdf")).toContain("pinned");
    await press("pdf", "Unpin");
    await eventually(() => jsonIn(home, ".skrt/config.json").pinned).not.toContain("pdf");
  });

  it("copies a path", async () => {
    await route("pdf");
    await press("pdf", "Copy path");
    await eventually(editor.clipboard).toBe(home.path(".claude/skills/pdf/SKILL.md"));
  });

  it("parks a skill, still routes to it, and unparks it", async () => {
    await route("pdf");
    await press("pdf", "Park");
    await editor.answer("Apply");
    await editor.toast("Park 1 skill").waitFor();
    await route("merge PDF files");
    await textOf(editor.row("pdf")).toContain("parked");
    await press("pdf", "Unpark");
    await editor.answer("Apply");
    await eventually(() => jsonIn(home, ".claude/settings.json")?.skillOverrides?.pdf).toBeUndefined();
  });
});

describe("Put in chat", () => {
  const prompt = () => `Use the "pdf" skill: read ${home.path(".claude/skills/pdf/SKILL.md")}\n\n`;

  it("fills the editor's chat, unsent", async () => {
    await route("merge PDF files");
    await press("pdf", "Put in chat");
    await textOf(editor.page.locator(".interactive-input-editor")).toContain("merge PDF files");
    expect(await editor.page.locator(".interactive-request").count()).toBe(0);
    await editor.run("View: Toggle Secondary Side Bar Visibility");
  });

  it("starts from the selection, and falls back to the clipboard", async () => {
    await editor.configure({ "chat.disableAIFeatures": true });
    await editor.openFile(home.path("project/request.txt"));
    await editor.page.keyboard.press("Control+A");
    await editor.run("Skill Router: Route skill");
    await eventually(() => editor.input.inputValue()).toBe("fill in this PDF form and send it back");
    await press("pdf", "Put in chat");
    await editor.toast("on the clipboard").waitFor();
    expect(await editor.clipboard()).toBe(`${prompt()}fill in this PDF form\nand send it back`);
    await editor.run("View: Close All Editors");
  });

  it("prefers Claude Code's chat while that is the agent in use", async () => {
    await editor.configure({ "chat.disableAIFeatures": false });
    await editor.run("Probe: Act as Claude Code");
    await editor.toast("Acting as Claude Code").waitFor();
    await route("merge A & B as PDF");
    await press("pdf", "Put in chat");
    await eventually(() => jsonIn(home, "claude-chat.json")).toEqual([null, `${prompt()}merge A & B as PDF`]);
  });
});

describe("the rest of the loop", () => {
  it("answers a model through the tool", async () => {
    home.write("tool-input.json", { request: "write a postmortem of the outage" });
    await editor.run("Probe: Ask the tool");
    await editor.answer("Yes");
    await eventually(() => jsonIn(home, "tool-result.json")).toContain("best first");
    const [best] = JSON.parse(jsonIn(home, "tool-result.json").replace(/^.*\n/, ""));
    expect(best).toMatchObject({ name: "incident-review", path: home.path(".claude/skills/incident-review/SKILL.md") });
  });

  it("follows changes on disk while it is open, through links too", async () => {
    await route("knit a scarf");
    await eventually(first).toBe("No skill matches this request");
    const real = home.skill("knitting", "Knit a scarf or a sweater", { root: "elsewhere" });
    symlinkSync(dirname(real), home.path(".claude/skills/knitting"));
    await eventually(first).toBe("knitting");
    home.skill("knitting", "Knit a scarf from merino wool", { root: "elsewhere" });
    await textOf(editor.row("knitting")).toContain("merino");
    rmSync(home.path(".claude/skills/knitting"));
    await eventually(editor.rowLabels).not.toContain("knitting");
  });

  it("restarts a child process that dies, and keeps what was typed", async () => {
    await route("build a deck");
    await eventually(first).toBe("slides");
    const killed = editor.childPid() ?? Number.NaN;
    process.kill(killed, "SIGKILL");
    await editor.input.fill("merge two PDF files");
    await eventually(first).toBe("pdf");
    expect(editor.childPid()).not.toBe(killed);
    expect(await editor.toasts.count()).toBe(0);
  });

  it("has skrt in the terminal, with no Node on the PATH", async () => {
    await editor.run("Terminal: Create New Terminal");
    const terminal = editor.page.locator(".terminal-wrapper.active .xterm-rows");
    await textOf(terminal).toMatch(/[$#]/);
    await editor.page.keyboard.type(
      'PATH="$(dirname "$(command -v skrt)")" skrt query PDF merge > ~/from-terminal.json\n',
    );
    await eventually(() => jsonIn(home, "from-terminal.json")).toMatchObject({ semantic: true });
    expect(jsonIn(home, "from-terminal.json").results[0].name).toBe("pdf");
    await editor.run("Terminal: Kill All Terminals");
  });

  it("shows the progress of indexing, and keywords answer meanwhile", async () => {
    const filler = "Tends the garden beds, waters the seedlings and keeps a record of each harvest. ".repeat(12);
    for (let at = 0; at < 1000; at++) home.skill(`garden-${at}`, `Plot ${at}. ${filler}`, { root: "many" });
    home.write(".skrt/config.json", { skill_dirs: ["~/many"] });
    await textOf(editor.statusItem("indexing")).toMatch(/Indexing skills [\d,]+\/1,0\d\d/);
    await route("merge PDF files");
    await textOf(editor.quickInput.locator(".quick-input-title")).toContain("keywords only");
    await eventually(first).toBe("pdf");
  });
});
