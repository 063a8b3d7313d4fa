import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { listSkills } from "../../src/library/skills";
import { router } from "../ranking/library";
import { scratch } from "../support/scratch";

const names = async (home, host = home.host) => (await listSkills(host)).skills.map(({ name }) => name).sort();
const link = (home, target, path) => {
  mkdirSync(home.path(path, ".."), { recursive: true });
  symlinkSync(home.path(target), home.path(path), "junction");
};

describe("finding skills", () => {
  it("searches every agent's folders, in the home and from a subfolder up to the project's root", async () => {
    const home = scratch();
    const atHome = [
      ".claude",
      ".agents",
      ".codex",
      ".gemini",
      ".cursor",
      ".copilot",
      ".qwen",
      ".config/opencode",
      ".cc-switch",
      ".kiro",
      ".cline",
      ".kilo",
      ".grok",
      ".config/devin",
      ".openclaw",
      ".hermes",
      ".gemini/antigravity",
    ];
    const inProject = [
      ".claude",
      ".agents",
      ".codex",
      ".gemini",
      ".cursor",
      ".github",
      ".qwen",
      ".opencode",
      ".agent",
      ".windsurf",
      ".cline",
      ".clinerules",
      ".kilo",
      ".grok",
      ".devin",
    ];
    const roots = [...atHome, ...inProject.map((folder) => `project/${folder}`)];
    const paths = roots.map((root, at) => home.skill(`skill-${at}`, `Number ${at}`, { root: `${root}/skills` }));
    home.write("project/src/deep/file.txt", "");
    const { skills } = await listSkills({ ...home.host, cwd: home.path("project/src/deep") });
    expect(skills.map(({ path }) => path).sort()).toEqual(paths.sort());
  });

  it("honours skill_dirs and ignore_dir_names, and skips node_modules", async () => {
    const home = scratch();
    home.write(".skrt/config.json", { skill_dirs: ["~/mine"], ignore_dir_names: ["drafts"] });
    for (const root of ["group/.hidden", "drafts", "x/node_modules"])
      home.skill(root.replace(/\W/g, ""), "Text", { root: `mine/${root}` });
    expect(await names(home)).toEqual(["grouphidden"]);
  });

  it("follows links, gives one skill with all its places and agents, and survives a loop", async () => {
    const home = scratch();
    const realPath = home.skill("pdf", "Merge PDFs", { root: "store" });
    link(home, "store/pdf", ".claude/skills/pdf");
    link(home, "store", ".codex/skills");
    link(home, "store", "store/pdf/again");
    const { skills, problems } = await listSkills(home.host);
    expect(skills).toMatchObject([{ realPath, agents: expect.arrayContaining(["claude", "codex"]) }]);
    expect(skills[0].places.map(({ path }) => path)).toEqual([
      home.path(".claude/skills/pdf/SKILL.md"),
      home.path(".codex/skills/pdf/SKILL.md"),
    ]);
    expect(skills[0].agents).not.toContain("gemini");
    expect(problems).toEqual([]);
  });

  it("takes only the installed version of an enabled plugin", async () => {
    const home = scratch();
    const cache = ".claude/plugins/cache/market";
    for (const [name, folder] of [
      ["new", "on/2"],
      ["old", "on/1"],
      ["unwanted", "off/1"],
    ])
      home.skill(name, "Text", { root: `${cache}/${folder}/skills` });
    const installed = (folder) => [{ scope: "user", installPath: home.path(cache, folder) }];
    home.write(".claude/plugins/installed_plugins.json", {
      version: 2,
      plugins: { "on@market": installed("on/2"), "off@market": installed("off/1") },
    });
    home.write(".claude/settings.json", { enabledPlugins: { "on@market": true } });
    expect((await listSkills(home.host)).skills).toMatchObject([{ name: "new", source: "on@market" }]);
  });

  it("reports a file that cannot be a skill, and goes on", async () => {
    const home = scratch();
    home.skill("good", "Text");
    const broken = [
      home.write(".claude/skills/empty/SKILL.md", ""),
      home.write(".claude/skills/wide/SKILL.md", Buffer.from("---\nname: wide\n---\n", "utf16le")),
    ];
    home.write(".claude/skills/bare/SKILL.md", "# Just a heading\n\nText");
    const { skills, problems } = await listSkills(home.host);
    expect(skills).toMatchObject([{ name: "bare", description: "Just a heading" }, { name: "good" }]);
    expect(problems.map(({ path }) => path)).toEqual(broken);
  });
});

describe("copies and namesakes", () => {
  it("keeps different skills of one name, and prefers the project's unless the other fits clearly better", async () => {
    const home = scratch();
    const own = home.skill("deploy", "Deploy the service to Kubernetes with Helm charts");
    const project = home.skill("deploy", "Deploy the service to Netlify", { root: "project/.claude/skills" });
    expect(await names(home)).toEqual(["deploy", "deploy"]);
    const route = await router(home, "off");
    expect(await route("deploy")).toMatchObject([{ path: project }]);
    expect(await route("deploy the service")).toMatchObject([{ path: project }]);
    expect(await route("Kubernetes Helm charts")).toMatchObject([{ path: own }]);
  });

  it("ranks byte-equal copies as one, and gives an agent the copy that it loads", async () => {
    const home = scratch();
    for (const root of [".claude/skills", ".qwen/skills"]) home.skill("pdf", "Merge PDFs", { root });
    expect(await (await router(home, "off"))("merge PDFs", { agent: "qwen" })).toMatchObject([
      { path: home.path(".qwen/skills/pdf/SKILL.md") },
    ]);
  });
});

describe("what is never offered", () => {
  it("a skill that its author keeps from the model, and the router skill", async () => {
    const home = scratch();
    home.skill("release", "Cut a release", { extra: "disable-model-invocation: true\n" });
    home.skill("skill-router", "Find the skill for a release");
    expect(await names(home)).toHaveLength(2);
    expect(await (await router(home, "off"))("release")).toEqual([]);
  });

  it("a skill disabled in the asking agent, or in every agent here that loads it", async () => {
    const home = scratch();
    home.skill("pdf", "Merge PDFs", { root: ".agents/skills" });
    home.write(".qwen/settings.json", { skills: { disabled: ["pdf"] } });
    expect(await (await router(home, "off"))("pdf")).toEqual([]);
    home.write(".gemini/settings.json", {});
    const route = await router(home, "off");
    expect(await route("pdf")).toHaveLength(1);
    expect(await route("pdf", { agent: "gemini" })).toHaveLength(1);
    expect(await route("pdf", { agent: "qwen" })).toEqual([]);
  });
});
