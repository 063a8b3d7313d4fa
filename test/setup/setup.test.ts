import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { applyPlan, connectionStatus, makePlan } from "../../src/library/parking";
import {
  AGENT_HOMES,
  backdate,
  claudeHistory,
  type ParkingHome,
  parkingHome,
  SKILLS,
} from "../parking/support/parking-home";
import { claudeLines, daysAgo, jsonLines } from "../support/transcripts";

const park = (...names: string[]) => ({ action: "park", names }) as const;
const unpark = (...names: string[]) => ({ action: "unpark", names }) as const;
const APPLY = { action: "apply" } as const;
const SETUP = ".skrt/setup.json";
const LOCAL = "project/.claude/settings.local.json";
const onPosix = it.skipIf(process.platform === "win32");

function copy(from: ParkingHome, to: ParkingHome, ...paths: string[]): void {
  for (const path of paths) cpSync(from.path(path), to.path(path), { recursive: true, verbatimSymlinks: true });
}

describe("the set-up", () => {
  it("holds names and no path, and nor do the agents' files", async () => {
    const box = parkingHome();
    box.find(...AGENT_HOMES);
    box.install();
    box.install(".agents/skills");
    await box.run({ action: "connect" });
    await box.run({ ...park("pdf-forms"), hide: true });
    await box.run({ action: "disable", names: ["changelog"], agents: ["codex"] });
    expect(box.settings(SETUP)).toMatchObject({
      format: 1,
      agents: {
        claude: { connected: true, hidden: ["pdf-forms"] },
        codex: { connected: true, parked: ["pdf-forms"], disabled: ["changelog"] },
      },
    });
    const texts = [box.read(SETUP), ...(process.platform === "win32" ? [] : Object.values(box.files()))];
    expect(texts.filter((text) => text.includes(box.root))).toEqual([]);
  });

  it("is applied as written by hand, keeps its layout, and keeps a skill that is not installed here", async () => {
    const box = parkingHome();
    box.install();
    const text = '\uFEFF{\r\n\t"agents": {"claude": {"parked": ["pdf-forms", "elsewhere"], "disabled": []}}\r\n}';
    box.write(SETUP, text);
    expect(await box.drift()).toEqual(["hook", "missing"]);
    expect(await box.skrt(["apply", "--yes"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("here: elsewhere."),
    });
    await box.run({ action: "connect" });
    expect([await box.drift(), box.settings().skillOverrides]).toEqual([[], { "pdf-forms": "name-only" }]);
    await box.run({ action: "disable", names: ["changelog"] });
    await box.run({ action: "undo" });
    expect(box.read(SETUP)).toBe(text);

    box.write(SETUP, text.replace('"pdf-forms", ', ""));
    expect([await box.drift(), await box.offers("claude")]).toEqual([["leftover"], ["pdf-forms"]]);
    box.skill("elsewhere", "Installed at last.");
    await box.run(APPLY);
    expect([await box.drift(), box.settings().skillOverrides]).toEqual([[], { elsewhere: "name-only" }]);
  });

  it.each([
    ['{"agents": {"claude": {"parkd": []}}}', /"agents.claude.parkd" is not known/],
    ['{"agents": {"claude": {"parked": "pdf-forms"}}}', /must be a list of names/],
    ['{"claude": {}}', /Everything goes under "agents"/],
    ['{"agents": ', /setup\.json is not valid JSON/],
    ['{"format": 2}', /newer skrt/],
  ])("stops plans, but not the hook, when it reads %s", async (text, message) => {
    const box = parkingHome();
    box.install();
    await box.run({ ...park("pdf-forms"), hide: true });
    box.write(SETUP, text);
    await expect(box.run(APPLY)).rejects.toThrow(message);
    expect([await box.drift(), await box.offers("claude"), box.read(SETUP)]).toEqual([
      ["unreadable"],
      ["pdf-forms"],
      text,
    ]);
  });

  onPosix("may be a link into dotfiles, and is written again if it is deleted", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms"));
    rmSync(box.path(SETUP));
    expect(await box.drift()).toEqual([]);
    await box.run(APPLY);
    renameSync(box.path(SETUP), box.path("dotfiles.json"));
    symlinkSync("../dotfiles.json", box.path(SETUP));
    await box.run(park("changelog"));
    expect(box.settings("dotfiles.json").agents.claude.parked).toEqual(["pdf-forms", "changelog"]);
    await box.run({ action: "disconnect" });
    expect(box.settings("dotfiles.json")).toEqual({});
  });

  it("leaves other differences alone when one skill is parked, and never lowers a switch that the user raised", async () => {
    const box = parkingHome();
    box.install();
    await box.run(park("pdf-forms", "changelog"));
    box.write(".claude/settings.json", { ...box.settings(), skillOverrides: { changelog: "off" } });
    await box.run(park("sql-review"));
    expect(box.settings().skillOverrides).toEqual({ changelog: "off", "sql-review": "name-only" });
    expect(await box.drift()).toEqual(["missing", "unmet"]);
    expect((await box.run(APPLY)).text).toMatch(/changelog .* switched it off by hand/);
    expect(await box.offers("claude")).toEqual(["pdf-forms", "sql-review"]);
    await box.run({ action: "disable", names: ["changelog"] });
    expect([await box.drift(), box.settings().skillOverrides.changelog]).toEqual([[], "off"]);
  });

  it("parks all again after the settings were replaced, although a project's switch survived", async () => {
    const box = parkingHome();
    const names = Array.from({ length: 126 }, (_, at) => `skill-${at}`);
    for (const name of names) box.skill(name, name);
    box.skill("deploy", "Ship it.", { root: "project/.claude/skills" });
    await box.run(park("deploy", ...names));
    box.write(".claude/settings.json", { env: {} });
    expect(await box.drift()).toEqual(["hook", "router", "missing"]);
    await box.run(APPLY);
    expect(Object.keys(box.settings().skillOverrides)).toHaveLength(126);
    expect(await connectionStatus(box.host)).toMatchObject([{ parked: 127, drift: [] }]);
  });

  it("makes a plan again when one of its keys was changed after the preview", async () => {
    const box = parkingHome();
    box.install();
    const plan = await makePlan(box.host, park("pdf-forms"));
    box.write(".claude/settings.json", { skillOverrides: { "pdf-forms": "off" } });
    const before = box.files();
    expect([await applyPlan(box.host, plan), box.files()]).toEqual(["outdated", before]);
    expect([existsSync(box.path(SETUP)), existsSync(box.path(".skrt/program"))]).toEqual([false, false]);
  });

  it("keeps each profile's wishes apart", async () => {
    const box = parkingHome();
    box.install();
    box.install("work/skills");
    const work = box.at({ env: { CLAUDE_CONFIG_DIR: box.path("work") } });
    await box.run({ ...park("pdf-forms"), hide: true });
    await work.run({ ...park("pdf-forms", "changelog"), hide: true });
    expect(Object.keys(box.settings(SETUP).agents)).toEqual(["claude", "claude@~/work"]);
    expect([await box.offers("claude"), await box.drift(), await work.drift()]).toEqual([["pdf-forms"], [], []]);
    expect((await box.run({ action: "unpark", all: true })).text).toContain("claude@~/work");
    expect(await work.offers("claude")).toEqual(["changelog", "pdf-forms"]);
    await box.run({ action: "disconnect" });
    expect(existsSync(box.path("work/settings.json"))).toBe(false);
  });
});

describe("another machine", () => {
  it("takes over the switches that came with synced settings, and can take them back", async () => {
    const [first, second] = [parkingHome(), parkingHome("other home")];
    first.find(".codex", ".gemini");
    first.install();
    first.install(".agents/skills");
    await first.run({ ...park("pdf-forms", "changelog"), hide: true });
    copy(first, second, ".claude", ".codex", ".gemini", ".agents", SETUP);
    rmSync(second.path(".claude/skills/changelog"), { recursive: true });
    const synced = second.files();
    if (process.platform !== "win32") {
      await second.run(APPLY);
      await second.run({ action: "undo" });
      await second.run(APPLY);
      expect(second.files()).toEqual(synced);
    } else await second.run(APPLY);
    expect([await second.drift(), await second.offers("gemini")]).toEqual([["approval"], ["changelog", "pdf-forms"]]);
    await second.run({ action: "disconnect" });
    expect([second.settings(), second.settings(".gemini/settings.json")]).toEqual([{}, {}]);
    expect(existsSync(second.path(".claude/skills/skill-router"))).toBe(false);
  });

  onPosix("replaces a hook that holds another home's path, and offers what is listed by name", async () => {
    const box = parkingHome();
    box.install();
    const hook = (command: string) => ({ hooks: [{ type: "command", command, timeout: 5 }] });
    const old = hook("'/Users/a b/.skrt/bin/skrt' hook --agent claude");
    const settings = { skillOverrides: { "pdf-forms": "name-only" }, hooks: { UserPromptSubmit: [old, hook("mine")] } };
    box.write(".claude/settings.json", settings);
    await box.run({ action: "connect" });
    expect(box.settings().hooks.UserPromptSubmit).toEqual([
      hook(expect.stringContaining("~/.skrt/bin/skrt")),
      hook("mine"),
    ]);
    expect(await box.hook("claude", "pdf-forms")).toContain("pdf-forms");
    await box.run({ action: "undo" });
    expect(box.settings()).toEqual(settings);
    await box.run({ action: "connect" });
    await box.run({ action: "disconnect" });
    expect(box.settings().hooks.UserPromptSubmit).toEqual([hook("mine")]);
  });

  it("parks in the same plan a skill that comes back from the shelf", async () => {
    const box = parkingHome();
    box.install(".gemini/skills");
    await box.run({ ...park("pdf-forms"), move: true });
    box.write(SETUP, { agents: { gemini: { parked: ["pdf-*"] } } });
    await box.run(APPLY);
    expect([box.settings(".gemini/settings.json").skills.disabled, await box.drift()]).toEqual([["pdf-forms"], []]);
  });

  it("moves to its own shelf what the set-up shelves", async () => {
    const [first, second] = [parkingHome(), parkingHome()];
    for (const box of [first, second]) box.install(".cursor/skills");
    await first.run({ ...park("pdf-forms"), move: true });
    copy(first, second, SETUP);
    expect(await second.drift()).toContain("missing");
    await second.run({ action: "connect" });
    expect((await second.run(APPLY)).text).toContain("Move to the shelf");
    expect([await second.drift(), await second.offers("cursor")]).toEqual([[], ["pdf-forms"]]);
  });
});

describe("when things move", () => {
  onPosix("brings all back after the home and the project were renamed", async () => {
    const box = parkingHome();
    box.install();
    box.skill("deploy", "Ship it.", { root: "project/.claude/skills" });
    const before = box.files();
    await box.run(park("pdf-forms", "deploy"));
    await box.run({ ...park("changelog"), move: true });
    const home = `${box.home}-renamed`;
    renameSync(box.home, home);
    renameSync(`${home}/project`, `${home}/shop`);
    const moved = box.at({ home, cwd: `${home}/shop` });
    expect(await moved.offers("claude")).toEqual(["changelog", "deploy", "pdf-forms"]);
    await moved.run({ action: "unpark", all: true });
    expect(await moved.offers("claude")).toEqual([]);
    await moved.run({ action: "disconnect" });
    renameSync(`${home}/shop`, `${home}/project`);
    renameSync(home, box.home);
    expect(box.files()).toEqual(before);
  });

  it("follows a renamed project with what its .skrt.json has parked, and with the undo of that", async () => {
    const box = parkingHome();
    box.install(".gemini/skills");
    await box.run({ ...park("pdf-forms"), inProject: true });
    renameSync(box.cwd, box.path("shop"));
    const moved = box.at({ cwd: box.path("shop") });
    expect([await moved.offers("gemini"), await moved.drift()]).toEqual([["pdf-forms"], []]);
    await moved.run({ action: "unpark", all: true });
    expect(existsSync(box.path("shop/.gemini"))).toBe(false);
    await moved.run({ action: "undo" });
    await moved.run({ action: "undo" });
    expect([readdirSync(box.path("shop")), existsSync(box.cwd)]).toEqual([[".git"], false]);
  });

  it("names what is on the shelf after the state was deleted", async () => {
    const box = parkingHome();
    box.install(".cursor/skills");
    await box.run({ ...park("pdf-forms"), move: true });
    rmSync(box.path(".skrt/state"), { recursive: true });
    expect((await connectionStatus(box.host))[0]?.drift).toMatchObject([
      { message: expect.stringMatching(/shelf.*pdf-forms/) },
    ]);
  });

  onPosix("still offers a skill that is parked in Codex after its folder moves behind a link", async () => {
    const box = parkingHome();
    box.install(".codex/skills");
    await box.run(park("pdf-forms"));
    renameSync(box.path(".codex/skills"), box.path("dotfiles"));
    symlinkSync("../dotfiles", box.path(".codex/skills"));
    expect([await box.offers("codex"), await box.drift()]).toEqual([["pdf-forms"], ["approval"]]);
    await box.run(unpark("pdf-forms"));
    expect(existsSync(box.path(".codex/config.toml"))).toBe(false);
  });

  it("keeps a Codex plugin's skill disabled through an update of the plugin", async () => {
    const box = parkingHome();
    const version = (number: string) => box.path(`.codex/plugins/cache/market/tools/${number}`);
    box.install(`${version("1.0.0")}/skills`);
    box.write(`${version("1.0.0")}/.codex-plugin/plugin.json`, { name: "tools" });
    box.write(".codex/config.toml", '[plugins."tools@market"]\nenabled = true\n');
    await box.run({ action: "disable", names: ["tools:pdf-forms"] });
    renameSync(version("1.0.0"), version("1.1.0"));
    await box.run({ action: "connect" });
    expect(box.read(".codex/config.toml")).toContain('name = "tools:pdf-forms"\nenabled = false');
    expect(await box.offers("codex")).toEqual([]);
  });

  it("parks one of two different skills of one name in Codex", async () => {
    const box = parkingHome();
    const [first = ""] = box.install(".codex/skills");
    box.skill("pdf-forms", "Another one.", { root: ".agents/skills" });
    await box.run(park(first));
    await box.run(APPLY);
    expect(box.read(".codex/config.toml").match(/path = /g)).toHaveLength(1);
    await box.run(unpark(first));
    expect(existsSync(box.path(".codex/config.toml"))).toBe(false);
  });

  it("fails to unpark a shelved skill that was installed again, and keeps the shelved copy in sight", async () => {
    const box = parkingHome();
    box.install(".cursor/skills");
    await box.run({ ...park("pdf-forms"), move: true });
    box.skill("pdf-forms", "Reinstalled.", { root: ".cursor/skills" });
    for (const args of [["unpark", "--all"], ["unpark", "--all"], ["disconnect"]]) {
      const { code, stderr } = await box.skrt([...args, "--yes"]);
      expect([code, stderr]).toEqual([1, expect.stringMatching(/shelved copy stays at .*pdf-forms/)]);
      expect(await box.drift()).toEqual(["shelf"]);
    }
    rmSync(box.path(".cursor/skills/pdf-forms"), { recursive: true });
    await box.run({ action: "unpark", all: true });
    expect(box.read(".cursor/skills/pdf-forms/SKILL.md")).toContain(SKILLS["pdf-forms"]);
  });

  onPosix("refuses to move a skill whose links, or whose script that a hook runs, would break", async () => {
    const box = parkingHome();
    box.install();
    box.skill("inside", "Links within itself.");
    box.skill("lender", "Lends its scripts.");
    box.find(".claude/skills/_shared", ".claude/skills/lender/scripts");
    symlinkSync("../_shared", box.path(".claude/skills/pdf-forms/scripts"));
    symlinkSync("../lender/scripts", box.path(".claude/skills/sql-review/scripts"));
    symlinkSync("SKILL.md", box.path(".claude/skills/inside/README.md"));
    box.write(".claude/settings.json", {
      hooks: { Stop: [{ hooks: [{ type: "command", command: 'sh "$HOME/.claude/skills/changelog/check.sh"' }] }] },
      permissions: { allow: ["Bash(~/.claude/skills/inside/run.sh)"] },
    });
    const { text } = await box.run({ ...park("pdf-forms", "changelog", "lender", "inside"), move: true });
    expect(text).toMatch(/pdf-forms is not moved.*scripts would break/);
    expect(text).toMatch(/changelog is not moved.*settings\.json/);
    expect(text).toMatch(/lender is not moved.*sql-review.scripts would break/);
    expect(box.settings(SETUP).agents.claude.shelved).toEqual(["inside"]);
  });
});

describe("disconnect", () => {
  it("removes our hook, and none of the user's that mention skrt", async () => {
    const box = parkingHome();
    box.find(".claude");
    await box.run({ action: "connect" });
    const settings = box.settings();
    const launcher = box.path(".skrt/bin/skrt");
    const own = [
      `${launcher} query hi >> log`,
      `echo ${launcher} hook --agent claude`,
      `${launcher} hook --agent claude | tee log`,
    ];
    const groups = own.map((command) => ({ hooks: [{ type: "command", command }] }));
    settings.hooks.UserPromptSubmit[0].hooks[0].timeout = 9;
    settings.hooks.UserPromptSubmit.push(...groups);
    box.write(".claude/settings.json", settings);
    expect(await box.drift()).toEqual([]);
    await box.run({ action: "disconnect" });
    expect(box.settings().hooks.UserPromptSubmit).toEqual(groups);
  });

  it("warns that Codex will distrust the hook after ours", async () => {
    const box = parkingHome();
    box.find(".codex");
    await box.run({ action: "connect" });
    expect((await makePlan(box.host, { action: "disconnect" })).notes).not.toContainEqual({
      text: expect.stringContaining("distrust"),
    });
    const file = box.settings(".codex/hooks.json");
    file.hooks.UserPromptSubmit.push({ hooks: [{ type: "command", command: "mine" }] });
    box.write(".codex/hooks.json", file);
    expect((await box.run({ action: "disconnect" })).text).toContain("distrust");
  });

  onPosix("keeps the router skill for an agent whose skills folder is linked to this one's", async () => {
    const box = parkingHome();
    box.install();
    box.find(".codex");
    symlinkSync("../.claude/skills", box.path(".codex/skills"));
    const before = box.files();
    await box.run(park("pdf-forms"));
    await box.run({ action: "disconnect", agents: ["claude"] });
    expect(box.read(".codex/skills/skill-router/SKILL.md")).toContain("--agent codex");
    await box.run({ action: "disconnect", agents: ["codex"] });
    expect(box.files()).toEqual(before);
  });

  it("deletes the copies that Gemini CLI was offered, and says that disabled skills stay so", async () => {
    const box = parkingHome();
    box.install(".gemini/skills");
    await box.run(park("pdf-forms"));
    await box.run({ action: "disable", names: ["changelog"] });
    await box.hook("gemini", "pdf-forms", { transcript_path: box.path(".gemini/tmp/p/chats/s.jsonl") });
    expect(existsSync(box.path(".gemini/tmp/p/skrt-skills"))).toBe(true);
    expect((await box.run({ action: "disconnect" })).text).toMatch(
      /skrt-skills: delete.*stay disabled in Gemini CLI: changelog/s,
    );
    expect(existsSync(box.path(".gemini/tmp/p/skrt-skills"))).toBe(false);
  });
});

describe("after ~/.skrt is deleted", () => {
  it("notices the hooks that outlive it, and disconnects them all the same", async () => {
    const box = parkingHome();
    box.find(...AGENT_HOMES);
    await box.run({ action: "connect" });
    const connected = box.files();
    rmSync(box.path(".skrt"), { recursive: true });
    for (const { drift } of await connectionStatus(box.host)) expect(drift).toMatchObject([{ kind: "launcher" }]);
    await box.run({ action: "disconnect" });
    expect(Object.values(box.files()).filter((text) => text.includes(".skrt"))).toEqual([]);
    expect([existsSync(box.path(".skrt/program")), await box.drift()]).toEqual([false, []]);
    await box.run({ action: "undo" });
    expect(Object.keys(box.files())).toEqual(Object.keys(connected));
  });

  it("names the hidden skills until each is parked, unparked or disabled", async () => {
    const box = parkingHome();
    box.install();
    box.skill("mine", "Off by hand.");
    box.skill("last", "The last one.");
    box.write(".claude/settings.json", { skillOverrides: { mine: "off" } });
    await box.run({ ...park(...Object.keys(SKILLS), "last"), hide: true });
    rmSync(box.path(".skrt"), { recursive: true });
    box.write(".skrt/config.json", { embedder: "off" });
    expect((await box.run({ action: "connect" })).text).toMatch(
      /switched off.*: changelog, last, pdf-forms, sql-review\./,
    );
    expect([await box.drift(), await box.offers("claude")]).toEqual([["unclaimed"], []]);
    await box.run(park("pdf-forms"));
    await box.run(unpark("changelog"));
    await box.run({ action: "disable", names: ["sql-review"] });
    expect([await box.drift(), await box.offers("claude")]).toEqual([["unclaimed"], ["pdf-forms"]]);
    expect(await box.skrt(["park", "--adopt", "--yes"])).toMatchObject({ code: 0 });
    expect([await box.drift(), await box.offers("claude")]).toEqual([[], ["last", "pdf-forms"]]);
    await box.run({ action: "disconnect" });
    expect(box.settings().skillOverrides).toEqual({ mine: "off", "sql-review": "off" });
  });
});

describe("--project", () => {
  function home() {
    const box = parkingHome();
    box.find(".codex", ".gemini", ".config/opencode", ".copilot", ".qwen", "other/.git");
    box.install();
    box.install(".agents/skills");
    return { box, other: box.at({ cwd: box.path("other") }) };
  }

  it("parks for one project through each agent's own project switch, and names the agents that have none", async () => {
    const { box, other } = home();
    const before = box.files();
    const { stdout, code } = await box.skrt(["park", "pdf-forms", "--project", "--yes"]);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/in Codex, because .* no switch for one project.*Copilot CLI, because/s),
    ]);
    const parked = { parked: ["pdf-forms"] };
    expect(box.settings("project/.skrt.json").agents).toEqual({
      claude: parked,
      gemini: parked,
      opencode: parked,
      qwen: parked,
    });
    expect(box.settings(LOCAL)).toEqual({ skillOverrides: { "pdf-forms": "name-only" } });
    expect(box.settings("project/opencode.json").permission).toEqual({ skill: { "pdf-forms": "deny" } });
    for (const agent of ["claude", "gemini", "opencode", "qwen"])
      expect([await box.offers(agent), await other.offers(agent)], agent).toEqual([["pdf-forms"], []]);
    await other.run(APPLY);
    expect([await box.drift(), await other.drift()]).toEqual([[], []]);
    expect((await box.run(unpark("pdf-forms"))).text).toContain("Add --project");
    await box.run({ ...unpark("pdf-forms"), inProject: true });
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });

  it("lists in one project what is parked in the others, where the agent can", async () => {
    const { box, other } = home();
    await box.run(park("pdf-forms"));
    const { text } = await box.run({ ...unpark("pdf-forms"), inProject: true });
    expect(text).toMatch(/Gemini CLI, because a project cannot switch on/);
    for (const agent of ["claude", "opencode"])
      expect([await box.offers(agent), await other.offers(agent)], agent).toEqual([[], ["pdf-forms"]]);
    expect([await box.offers("gemini"), await box.drift()]).toEqual([["pdf-forms"], ["approval"]]);
    await other.run({ action: "disable", names: ["pdf-forms"] });
    expect(existsSync(box.path(LOCAL))).toBe(false);
  });

  it("does not lower a switch that the user raised, from a project that lists the skill", async () => {
    const { box } = home();
    await box.run(park("pdf-forms"));
    await box.run({ ...unpark("pdf-forms"), inProject: true });
    box.write(".claude/settings.json", { ...box.settings(), skillOverrides: { "pdf-forms": "off" } });
    await box.run(APPLY);
    expect(box.settings().skillOverrides).toEqual({ "pdf-forms": "off" });
  });

  it("disables in one project a skill that is parked in the others", async () => {
    const { box, other } = home();
    await box.run(park("pdf-forms"));
    await box.run({ action: "disable", names: ["pdf-forms"], inProject: true });
    for (const agent of ["claude", "gemini"])
      expect([await box.offers(agent), await other.offers(agent)], agent).toEqual([[], ["pdf-forms"]]);
  });

  it("does nothing with a repository's file until apply, and never brings back what the user disabled", async () => {
    const { box } = home();
    box.write(".claude/settings.json", { skillOverrides: { changelog: "off" } });
    box.write(".gemini/settings.json", { skills: { disabled: ["changelog"] } });
    await box.run({ action: "disable", names: ["sql-review"] });
    const wishes = { parked: ["pdf-forms", "changelog"], except: ["sql-review"] };
    box.write("project/.skrt.json", { agents: { claude: wishes, gemini: wishes } });
    box.write("project/.gemini/settings.json", { skills: { disabled: wishes.parked } });
    await box.run({ action: "connect" });
    expect([await box.offers("claude"), await box.offers("gemini"), await box.drift()]).toEqual([
      [],
      [],
      expect.arrayContaining(["missing"]),
    ]);
    await box.run(APPLY);
    expect([await box.offers("claude"), await box.offers("gemini")]).toEqual([["pdf-forms"], ["pdf-forms"]]);
    expect(box.settings(LOCAL)).toEqual({ skillOverrides: { "pdf-forms": "name-only" } });

    box.write("project/.skrt.json", { agents: { claude: { shelved: ["pdf-forms"] } } });
    await expect(box.run(APPLY)).rejects.toThrow(/\.skrt\.json, "agents.claude.shelved" is not known/);
    await box.run({ action: "disconnect" });
    expect(existsSync(box.path(LOCAL))).toBe(false);
  });

  it("leaves another project's skill of the same name alone", async () => {
    const { box, other } = home();
    for (const project of ["project", "other"])
      box.skill("deploy", `Ships ${project}.`, { root: `${project}/.claude/skills` });
    await box.run({ ...park("deploy"), agents: ["claude"] });
    await other.run(APPLY);
    expect([await other.offers("claude"), await other.drift()]).toEqual([[], []]);
    await other.run({ ...park("deploy"), agents: ["claude"] });
    await box.run({ ...unpark("deploy"), agents: ["claude"] });
    expect([await box.offers("claude"), await other.offers("claude"), await box.drift()]).toEqual([[], ["deploy"], []]);
  });

  it("takes --unused to mean unused in this project", async () => {
    const box = parkingHome();
    for (const file of box.install()) backdate(file, 90);
    claudeHistory(box, 45, ["sql-review"]);
    mkdirSync(box.path("other"));
    const elsewhere = [claudeLines().prompt("hi"), claudeLines().skillCall("changelog")].flat();
    box.write(
      ".claude/projects/other/t.jsonl",
      jsonLines(elsewhere.map((line) => ({ ...line, cwd: box.path("other") }))),
    );
    await box.run({ action: "park", unusedDays: 30, inProject: true });
    expect(box.settings("project/.skrt.json").agents.claude.parked).toEqual(["changelog", "pdf-forms"]);
  });
});

describe("globs and followers", () => {
  it("keeps a glob for skills that come later, but not for one that the user switched off or unparked", async () => {
    const box = parkingHome();
    for (const name of ["team-a", "team-b", "team-off", "solo"]) box.skill(name, name, { root: ".gemini/skills" });
    box.write(".gemini/settings.json", { skills: { disabled: ["team-off"] } });
    const before = readFileSync(box.path(".gemini/settings.json"), "utf8");
    await box.run(park("team-*"));
    await box.run(unpark("team-b"));
    expect(box.settings(SETUP).agents.gemini).toMatchObject({ parked: ["team-*"], except: ["team-off", "team-b"] });
    box.skill("team-c", "New.", { root: ".gemini/skills" });
    expect(await box.drift()).toEqual(["missing"]);
    await box.run(APPLY);
    expect(await box.offers("gemini")).toEqual(["team-a", "team-c"]);
    await box.run(unpark("team-*"));
    expect(box.settings(SETUP).agents.gemini).toEqual({ connected: true });
    await box.run({ action: "disconnect" });
    expect(box.read(".gemini/settings.json")).toBe(before);
    await expect(box.run(park("nobody-*"))).rejects.toThrow(/No skill matches/);
  });

  onPosix("takes no skill's own name for a glob", async () => {
    const box = parkingHome();
    box.install();
    const star = box.skill("*", "Named like a pattern.");
    await box.run(park("pdf-*"));
    backdate(star, 90);
    claudeHistory(box, 45, []);
    await box.run({ action: "park", unusedDays: 30 });
    expect(await box.offers("claude")).toEqual(["pdf-forms"]);
  });

  it("lets an agent follow another's choices, now and later", async () => {
    const box = parkingHome();
    box.install();
    box.install(".qwen/skills");
    box.write(".qwen/settings.json", { skills: { disabled: ["sql-review"] } });
    await box.run({ ...park("pdf-forms"), agents: ["claude"] });
    expect(await box.skrt(["park", "--follow", "claude", "--agent", "qwen", "--yes"])).toMatchObject({ code: 0 });
    await box.run({ ...park("changelog", "sql-review"), agents: ["claude"] });
    expect(await box.offers("qwen")).toEqual(["changelog", "pdf-forms"]);
    await box.run({ ...unpark("pdf-forms"), agents: ["claude"] });
    expect([await box.offers("qwen"), await box.drift()]).toEqual([["changelog"], []]);
    await box.run({ action: "unpark", all: true, agents: ["qwen"] });
    expect(box.settings(".qwen/settings.json").skills.disabled).toEqual(["sql-review"]);
  });
});

it("says what an agent loses that obeys another's switches, and offers that there too", async () => {
  const box = parkingHome();
  const folder = ".claude/plugins/cache/market/tools/1.0.0";
  box.find(".cursor");
  box.skill("lint", "Lints the code.", { root: `${folder}/skills` });
  const installs = [{ scope: "user", installPath: box.path(folder) }];
  box.write(".claude/plugins/installed_plugins.json", { version: 2, plugins: { "tools@market": installs } });
  box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true } });
  const { text, effects } = await box.run({ action: "park", plugins: ["tools"], agents: ["claude"] });
  expect(text).toContain("Cursor obeys Claude Code's settings, so it loses tools@market too");
  expect([effects.map(({ agent }) => agent), await box.offers("cursor")]).toEqual([["claude", "cursor"], ["lint"]]);
});

it("refuses --unused over a hole in the history", async () => {
  const box = parkingHome();
  for (const file of box.install()) backdate(file, 200);
  for (const days of [100, 1])
    backdate(box.write(`.claude/projects/p/s${days}.jsonl`, jsonLines(claudeLines(daysAgo(days)).prompt("hi"))), days);
  expect(await box.run({ action: "park", unusedDays: 90 })).toMatchObject({
    steps: [],
    text: expect.stringContaining("covers"),
  });
});
