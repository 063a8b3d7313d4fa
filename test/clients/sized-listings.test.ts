import { describe, expect, it } from "vitest";
import { type Scratch, scratch } from "../support/scratch";
import { writeManySkills, writeOddSkills } from "../support/skill-sets";
import { type ClientId, installClient } from "./support/clients";
import { predict } from "./support/predict";
import { runClient } from "./support/run-client";

const ROOT = ".agents/skills";

function addExtensions(box: Scratch, family: string): void {
  for (const name of ["kit", "idle"]) {
    box.write(`.${family}/extensions/${name}/${family}-extension.json`, { name, version: "1.0.0" });
    box.skill(`of-${name}`, "From an extension.", { root: `.${family}/extensions/${name}/skills` });
  }
  box.write(`.${family}/extensions/extension-enablement.json`, { idle: { overrides: [`!${box.home}/*`] } });
}

/** Each agent's own folders, switches and plugins. */
const SETUPS: Record<Exclude<ClientId, "claude" | "codex">, (box: Scratch) => void> = {
  gemini(box) {
    for (const root of [".gemini/skills", "project/.gemini/skills"]) writeManySkills(box, root, 4);
    box.write(".gemini/settings.json", '{ // mine\n"skills": { "disabled": ["UNWANTED", "skill-creator"] } }');
    box.write("project/.gemini/settings.json", { skills: { disabled: ["task-0"] } });
    addExtensions(box, "gemini");
  },
  opencode(box) {
    const roots = [".claude/skills", ".config/opencode/skill", ".opencode/skills", "project/.opencode/skills", "more"];
    roots.forEach((root, at) => void writeManySkills(box, root, 2, `root${at}`));
    const skill = { "root1-*": "deny", "root1-0": "allow", unwanted: "deny" };
    box.write(".config/opencode/opencode.json", { permission: { skill }, skills: { paths: ["~/more"] } });
    box.write("project/opencode.jsonc", '{ // ours\n"permission": { "skill": { "root3-0": "deny", } } }');
  },
  copilot(box) {
    for (const root of [".copilot/skills", "project/.github/skills"]) writeManySkills(box, root, 4);
    for (const root of [".claude/skills", "project/.claude/skills", "more"])
      writeManySkills(box, root, 1, `in-${root.length}`);
    box.write("project/.claude/commands/ship.md", "---\ndescription: A command.\n---\n");
    const names = ["kit", "twin", "idle"];
    for (const name of names) {
      box.write(`market/${name}/.claude-plugin/plugin.json`, { name });
      for (const skill of [`of-${name}`, "shared"])
        box.skill(skill, "From a plugin.", { root: `market/${name}/skills` });
    }
    const plugins = names.map((name) => ({ name, source: `./${name}` }));
    box.write("market/.claude-plugin/marketplace.json", { name: "market", owner: { name: "x" }, plugins });
    box.write(".copilot/settings.json", {
      disabledSkills: ["unwanted", "github-pr-media"],
      skillDirectories: [box.path("more")],
      extraKnownMarketplaces: { market: { source: { source: "directory", path: box.path("market") } } },
      enabledPlugins: Object.fromEntries(names.map((name) => [`${name}@market`, name !== "idle"])),
    });
  },
  qwen(box) {
    for (const root of [".qwen/skills", "project/.qwen/skills"]) writeManySkills(box, root, 4);
    box.skill("review", "Replaces a built-in.", { root: ROOT });
    box.write(".qwen/settings.json", { skills: { disabled: ["UNWANTED"], defaultDisabled: ["loop", "stuck"] } });
    box.write("project/.qwen/settings.json", { skills: { disabled: ["task-0"], enabled: ["loop"] } });
    addExtensions(box, "qwen");
  },
};

/** The same skills, each of the same size, and so the whole well within 2%. */
async function expectSameSize(id: ClientId, box: Scratch, cwd = box.cwd): Promise<void> {
  // Gemini CLI's built-ins name the folder that it is installed in.
  const env = { PATH: `${await installClient(id)}/.bin:${box.env.PATH}` };
  const ours = (await predict(id, box, { env, cwd })).listing.text;
  const sent = (await runClient(id, box, { cwd })).listing;
  expect(sizesByName(ours)).toEqual(sizesByName(sent));
  expect(Math.abs(ours.length / sent.length - 1)).toBeLessThan(0.02);
}

function sizesByName(listing: string): Record<string, number> {
  const elements = [...listing.matchAll(/<skill>\s*<name>\s*(.*?)\s*<\/name>.*?<\/skill>/gs)];
  return Object.fromEntries(elements.map(([element, name]) => [name, element.length]));
}

describe.each(Object.keys(SETUPS) as (keyof typeof SETUPS)[])("%s, within 2%% of the size", (id) => {
  it("with odd files in odd places", async () => {
    const box = scratch();
    writeOddSkills(box, ROOT);
    await expectSameSize(id, box);
  });

  it("with its own folders, switches and plugins", async () => {
    const box = scratch();
    writeManySkills(box, ROOT, 6);
    box.skill("unwanted", "Switched off.", { root: ROOT });
    SETUPS[id](box);
    await expectSameSize(id, box);
  });

  it("with hundreds of skills, outside a repository", async () => {
    const box = scratch();
    writeManySkills(box, ROOT, 600);
    box.write("notes/todo.txt", "");
    await expectSameSize(id, box, box.path("notes"));
  });
});

it("VS Code's Copilot harness, with Copilot CLI started as VS Code starts it: the listing's size, and the hook", async () => {
  const box = scratch();
  writeManySkills(box, ROOT, 200);
  const path = box.skill("zz-pdf-forms", "Fill in PDF forms and sign them.", { root: ROOT });
  expect((await box.skrt(["connect", "--agent", "vscode", "--yes"])).code).toBe(0);
  const env = { SKILL_CHAR_BUDGET: "30000", AI_AGENT: "github_copilot_vscode_agent" };
  const sent = await runClient("copilot", box, { env, prompt: "fill in this PDF form with zz-pdf-forms" });
  const { listing } = await predict("vscode", box);
  expect(Math.abs(listing.text.length / sent.listing.length - 1)).toBeLessThan(0.02);
  expect(sent.requests[0]?.text).toContain(path);
});
