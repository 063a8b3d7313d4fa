import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { checkSync } from "proper-lockfile";
import { describe, expect, it } from "vitest";
import { editorSuite, eventually, HOSTILE, jsonIn, textOf, writeHistory, writeHostileSkill } from "./support/suite";

const GERMAN = "Präsentationsfolien für meinen Vortrag erstellen";
const VECTORS = ".skrt/cache/vectors";

const { home, editor } = editorSuite(async (home) => {
  home.skill("pdf", "Merge, split and fill in PDF documents and forms");
  home.skill("slides", "Build presentation decks with speaker notes");
  home.skill("incident-review", "Write a postmortem after a production outage");
  home.skill("a-notes-tool", "Keep a diary");
  home.skill("minutes", "Notes from meetings: turn notes into minutes, and share the notes");
  home.write("project/request.txt", "fill in this PDF form\nand send it back");
  home.write(".skrt/config.json", { pinned: ["slides"] });
  writeHostileSkill(home);
  writeHistory(home, { "incident-review": 2 });
  await home.skrt(["index"]);
});

async function route(request: string) {
  await editor.run("Skill Router: Route skill");
  await editor.quickInput.getByPlaceholder("Describe a task").fill(request);
}

async function press(skill: string, button: string) {
  const row = editor.row(skill);
  await row.filter({ hasText: "%" }).waitFor();
  // In one step, since a redraw between a real press and its release would swallow the click.
  await row.getByLabel(button, { exact: true }).dispatchEvent("click");
}

const title = () => editor.quickInput.locator(".quick-input-title");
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
    await textOf(editor.row("pdf")).toMatch(/\d+% · full · \S+/);
    await editor.input.press("Enter");
    await editor.editorOf(home.path(".claude/skills/pdf/SKILL.md")).waitFor();
  });

  it("remembers what was chosen", async () => {
    await route("");
    await eventually(editor.rowLabels).toEqual(["slides", "pdf", "incident-review"]);
  });

  it("opens the answer to what was typed when Enter comes before it", async () => {
    await route("");
    await editor.input.pressSequentially("incident review\n");
    await editor.editorOf(home.path(".claude/skills/incident-review/SKILL.md")).waitFor();
  });

  it("uses the bundled model, across languages", async () => {
    await route(GERMAN);
    await eventually(first).toBe("slides");
  });

  it("keeps the order of `skrt query`, although a lower row's label matches what was typed", async () => {
    home.skill("note-sketcher", "Draw musical scores");
    await home.skrt(["index"]);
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
    await row.getByLabel("Pin", { exact: true }).dispatchEvent("click");
    await textOf(editor.toasts).toContain("Pinned $(zap)[run]");
    expect(await editor.toasts.locator(".notification-list-item-message a").count()).toBe(0);
  });

  it("pins and unpins in the config that skrt reads", async () => {
    await route("pdf");
    await press("pdf", "Pin");
    await eventually(() => jsonIn(home, ".skrt/config.json").pinned).toContain("pdf");
    await textOf(editor.row("pdf")).toContain("pinned");
    await press("pdf", "Unpin");
    await editor.toast("Unpinned pdf").waitFor();
    expect(jsonIn(home, ".skrt/config.json").pinned).not.toContain("pdf");
  });

  it("starts with the rows of `skrt query`, with two pins too", async () => {
    const pinned = jsonIn(home, ".skrt/config.json").pinned;
    home.write(".skrt/config.json", { pinned: ["slides", "pdf"] });
    const request = "take notes at a meeting";
    const { results } = await home.json(["query", request]);
    const names = results.map(({ name }: { name: string }) => name);
    await route(request);
    await eventually(async () => (await editor.rowLabels()).slice(0, names.length)).toEqual(names);
    await textOf(editor.row("pdf")).toContain("pinned");
    await editor.screenshot("two-pins");
    home.write(".skrt/config.json", { pinned });
    await textOf(editor.quickInput).not.toMatch(/pdf\s*\d+% · full · pinned/);
  });

  it("copies a path, by keyboard alone", async () => {
    // Only the model answers this, so no later answer replaces the rows and takes the focus off them.
    await route(GERMAN);
    await textOf(editor.row("slides")).toContain("%");
    await editor.input.press("Tab");
    for (const key of ["Tab", "ArrowRight", "Enter"]) await editor.page.keyboard.press(key);
    await eventually(editor.clipboard).toBe(home.path(".claude/skills/slides/SKILL.md"));
  });

  it("parks a skill, still routes to it, and unparks it", async () => {
    await route("pdf");
    await press("pdf", "Park");
    await editor.apply("Park 1 skill");
    await route("merge PDF files");
    await textOf(editor.row("pdf")).toContain("parked");
    await press("pdf", "Unpark");
    await editor.apply("Unpark 1 skill");
    expect(jsonIn(home, ".claude/settings.json").skillOverrides?.pdf).toBeUndefined();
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
    await home.skrt(["index"]);
    await editor.run("Terminal: Create New Terminal");
    const terminal = editor.page.locator(".terminal-wrapper.active .xterm-rows");
    await textOf(terminal).toMatch(/[$#]/);
    await editor.page
      .locator(".terminal-wrapper.active textarea")
      .pressSequentially('PATH="$(dirname "$(command -v skrt)")" skrt query PDF merge > ~/from-terminal.json\n');
    await eventually(() => jsonIn(home, "from-terminal.json")).toMatchObject({ semantic: true });
    expect(jsonIn(home, "from-terminal.json").results[0].name).toBe("pdf");
    await editor.run("Terminal: Kill All Terminals");
  });

  it("shows the progress of indexing, and keywords answer meanwhile", async () => {
    await home.skrt(["index"]);
    const vectors = home.path(VECTORS, readdirSync(home.path(VECTORS)).find((name) => !name.includes(".")) ?? "");
    await eventually(() => checkSync(vectors)).toBe(false);
    // As if another process were making the vectors, for as long as the test needs.
    const lock = `${vectors}.lock`;
    mkdirSync(lock, { recursive: true });
    utimesSync(lock, new Date("2100-01-01"), new Date("2100-01-01"));
    for (let at = 0; at < 30; at++) home.skill(`garden-${at}`, `Waters the seedlings of plot ${at}`);
    await textOf(editor.statusItem("indexing")).toMatch(/Indexing skills \d+\/\d+/);
    await route("merge PDF files");
    await textOf(title()).toContain("keywords only");
    await eventually(first).toBe("pdf");
    rmSync(lock, { recursive: true });
    await textOf(title()).toBe("Route skill");
    await editor.statusItem("indexing").waitFor({ state: "detached" });
  });

  it("rebuilds the index, says so, and routes with the model again", async () => {
    const stale = home.write(`${VECTORS}/stale`, "");
    await editor.run("Skill Router: Rebuild the index");
    await editor.toast("The index is rebuilt").waitFor();
    expect(existsSync(stale)).toBe(false);
    expect(await editor.toasts.count()).toBe(1);
    await route(GERMAN);
    await eventually(first).toBe("slides");
  });
});
