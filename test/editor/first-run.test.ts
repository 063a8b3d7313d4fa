import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { KEY, providerServer } from "../support/provider-server";
import { editorSuite, eventually, jsonIn, textOf, writeHistory } from "./support/suite";

const { home, editor } = editorSuite(
  (home) => {
    home.write(".claude/settings.json", { model: "opus" });
    mkdirSync(home.path("second"));
    home.write("both.code-workspace", { folders: [{ path: "project" }, { path: "second" }] });
  },
  { open: "both.code-workspace", untrusted: true },
);

/** The dialog reads each folder in its own time, so `child` is something to see in this one. */
async function chooseFolder(path: string, child: string) {
  await editor.quickInput.getByRole("button", { name: /^Add/ }).waitFor();
  await editor.row("..").waitFor();
  await editor.input.fill(`${path}/`);
  await editor.row(child).waitFor();
  await editor.quickInput.getByRole("button", { name: /^Add/ }).click();
}

describe("a first run, in an untrusted workspace with two folders", () => {
  it("welcomes someone with no skills, and has changed nothing outside its own storage", async () => {
    await textOf(editor.page.locator(".statusbar")).toContain("Restricted Mode");
    await editor.page.getByRole("tab", { name: "Skills" }).click();
    await textOf(editor.page.locator(".welcome-view-content")).toContain("No skills found yet");
    await textOf(editor.statusBar).toContain("Claude Code");
    expect(readdirSync(home.path(".claude"))).toEqual(["settings.json"]);
    expect(jsonIn(home, ".claude/settings.json")).toEqual({ model: "opus" });
    expect(readdirSync(home.path("project"))).toEqual([".git"]);
    for (const path of [".skrt/config.json", ".skrt/bin", ".local/bin"])
      expect(existsSync(home.path(path))).toBe(false);
  });

  it("has a walkthrough of three steps", async () => {
    await editor.page.getByText("Take the tour").click();
    await textOf(editor.page.locator(".getting-started-step")).toMatch(
      /skills cost.*Route a request.*Connect an agent/s,
    );
  });

  it("adds a folder of skills from the welcome view", async () => {
    home.skill("paperwork", "Fill in a PDF", { root: "mine" });
    await editor.page.getByRole("button", { name: "Add a skills folder" }).click();
    await chooseFolder(home.path("mine"), "paperwork");
    await eventually(editor.treeLabels).toContain("paperwork");
  });

  it("saves a folder with no skills and a source that is no checkout, as skrt does, and warns", async () => {
    mkdirSync(home.path("plain/photos"), { recursive: true });
    const before = home.read(".skrt/config.json");
    await editor.run("Skill Router: Add a skills folder…");
    await chooseFolder(home.path("plain"), "photos");
    await editor.toast("but it has no skills yet").waitFor();
    await editor.run("Skill Router: Add a git source…");
    await chooseFolder(home.path("plain"), "photos");
    await editor.answerPrompt("A name for this source", "plain");
    await editor.toast("is not a git checkout").waitFor();
    expect(jsonIn(home, ".skrt/config.json")).toMatchObject({
      skill_dirs: expect.arrayContaining([expect.stringContaining("plain")]),
      sources: [{ name: "plain" }],
    });
    home.write(".skrt/config.json", before);
  });

  it("finds skills as they appear in each folder of the workspace", async () => {
    home.skill("in-first", "Debug a crash", { root: "project/.claude/skills" });
    home.skill("in-second", "Write a newsletter", { root: "second/.claude/skills" });
    await eventually(editor.treeLabels).toEqual(expect.arrayContaining(["in-first", "in-second"]));
    await editor.run("Skill Router: Route skill");
    await editor.quickInput.getByPlaceholder("Describe a task").fill("write a newsletter");
    await eventually(async () => (await editor.rowLabels())[0]).toBe("in-second");
  });

  it("notices a skills folder that did not exist when it started", async () => {
    home.skill("newcomer", "Bake bread", { root: ".config/opencode/skills" });
    await eventually(editor.treeLabels).toContain("newcomer");
    rmSync(home.path(".config/opencode"), { recursive: true });
    await eventually(editor.treeLabels).not.toContain("newcomer");
  });

  it("connects an agent and disconnects it", async () => {
    await editor.run("Skill Router: Connect an agent…");
    await editor.apply("Connect Claude Code");
    expect(jsonIn(home, ".claude/settings.json").hooks.UserPromptSubmit).toHaveLength(1);
    await editor.run("Skill Router: Disconnect an agent…");
    await editor.apply("Disconnect Claude Code");
    expect(jsonIn(home, ".claude/settings.json")).toEqual({ model: "opus" });
  });

  it("installs skrt for terminals outside the editor", async () => {
    await editor.run("Skill Router: Install skrt for other terminals…");
    await editor.apply("Install the skrt command");
    const output = execFileSync(home.path(".local/bin/skrt"), ["query", "paperwork"], { env: home.env, cwd: home.cwd });
    expect(JSON.parse(String(output)).results[0].name).toBe("paperwork");
  });

  it("suggests pins from real uses", async () => {
    writeHistory(home, { "in-first": 4 });
    await editor.run("Skill Router: Suggest pins from usage…");
    await textOf(editor.row("in-first")).toContain("4 uses in Claude Code");
    await editor.quickInput.getByRole("button", { name: "OK" }).click();
    await editor.toast("Pinned in-first").waitFor();
    expect(jsonIn(home, ".skrt/config.json").pinned).toEqual(["in-first"]);
  });

  it("adds a git source and pulls it", async () => {
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        env: home.env,
        cwd: home.home,
        stdio: "ignore",
      });
    const commit = (name: string) => {
      home.skill(name, "Prune a tree", { root: "origin" });
      git("-C", "origin", "add", ".");
      git("-C", "origin", "commit", "-m", name);
    };
    git("init", "origin");
    commit("apples");
    git("clone", "origin", "clone");
    commit("pears");
    await editor.run("Skill Router: Add a git source…");
    await chooseFolder(home.path("clone"), "apples");
    await editor.answerPrompt("A name for this source", "orchard");
    await editor.toastButton("It has 1 skill that Skill Router does not search", "Search this folder too");
    await eventually(editor.treeLabels).toContain("apples");
    await editor.run("Skill Router: Update git sources…");
    await editor.answer("Update");
    await editor.toast("orchard: added pears").waitFor();
  });

  it("removes a git source and a skills folder, and leaves their files", async () => {
    await editor.run("Skill Router: Remove a git source…");
    await editor.pick("orchard");
    await editor.toast("Removed the source orchard").waitFor();
    await editor.run("Skill Router: Remove a skills folder…");
    await editor.pick(home.path("mine"));
    await editor.toast("is no longer searched").waitFor();
    await eventually(editor.treeLabels).not.toContain("paperwork");
    for (const path of ["clone/pears", "mine/paperwork"]) expect(existsSync(home.path(path, "SKILL.md"))).toBe(true);
  });

  it("chooses the local model in the config that skrt reads, and opens that file", async () => {
    await editor.run("Skill Router: Choose the local model…");
    await editor.pick("minilm");
    await eventually(() => jsonIn(home, ".skrt/config.json").embedder).toBe("minilm");
    await editor.run("Skill Router: Open config.json");
    await textOf(editor.editorOf(home.path(".skrt/config.json"))).toContain('"embedder": "minilm"');
  });

  it("sets up the provider that skrt uses, and never sends it a keystroke", async () => {
    const server = await providerServer({ key: KEY });
    home.write(".skrt/config.json", { ...jsonIn(home, ".skrt/config.json"), fusion: { timeout_ms: 60_000 } });
    await editor.run("Skill Router: Set up a provider…");
    await editor.pick("Another endpoint…");
    await editor.answerPrompt("The endpoint's address", server.openai);
    await editor.answerPrompt("The embedding model", "test-model");
    await textOf(editor.quickInput).toContain("The API key");
    expect(await editor.input.getAttribute("type")).toBe("password");
    await editor.answerPrompt("The API key", KEY);
    await textOf(editor.dialog).toContain(`will be sent to ${server.openai}`);
    expect(server.received).toEqual([]);
    await editor.answer("Test and save");
    await editor.toast("The provider is set up").waitFor();
    expect(statSync(home.path(".skrt/credentials")).mode & 0o777).toBe(0o600);
    expect((await home.json(["query", "a deck"])).provider).toBe("api");

    const sent = () => server.received.flatMap(({ texts }) => texts).join("\n");
    await editor.run("Skill Router: Route skill");
    await editor.quickInput.getByPlaceholder("Describe a task").fill("find the root cause");
    await eventually(editor.rowLabels).toContain("in-first");
    expect(sent()).not.toContain("root cause");
    await editor.quickInput.getByLabel(`Rank with ${server.openai}`).click();
    await textOf(editor.quickInput.locator(".quick-input-title")).toContain("ranked by the provider");
    expect(sent()).toContain("find the root cause");

    await editor.closeQuickInput();
    server.received.length = 0;
    await editor.run("Skill Router: Rebuild the index");
    await editor.toast("The index is rebuilt").waitFor();
    expect(sent()).toContain("Debug a crash");
  });

  it("stops offering the provider once the user goes back to none", async () => {
    await editor.run("Skill Router: Set up a provider…");
    await editor.pick("None");
    await editor.toast("on this machine alone").waitFor();
    await editor.run("Skill Router: Route skill");
    await eventually(editor.rowLabels).toContain("in-first");
    await eventually(() => editor.quickInput.getByLabel("Rank with").count()).toBe(0);
  });

  it("shows what `skrt status` does", async () => {
    await editor.run("Skill Router: Show status");
    await textOf(editor.textTab("Status")).toMatch(/Local model:?\s+minilm/);
  });

  it("names a config that does not parse, with a button that opens it", async () => {
    await editor.run("View: Close All Editors");
    home.write(".skrt/config.json", "{ oops");
    await editor.toastButton("is not valid JSON", "Open config.json");
    await textOf(editor.editorOf(home.path(".skrt/config.json"))).toContain("oops");
  });
});
