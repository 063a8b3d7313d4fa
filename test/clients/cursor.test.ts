import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { listingOf } from "../support/listing";
import { type Scratch, scratch } from "../support/scratch";
import { writeManySkills, writeOddSkills } from "../support/skill-sets";
import { loadedByCursor, runCursorHooks } from "./support/cursor-sdk";

/** Returns the names of the skills that both find. */
async function expectSameSkills(box: Scratch): Promise<string[]> {
  const real = (await loadedByCursor(box)).filter(({ manual }) => !manual);
  const ours = (await listingOf("cursor", box.host)).inventory.entries.filter(({ shown }) => shown === "full");
  const line = ({ path, description }: { path: string; description: string }) => `${path}: ${description.trim()}`;
  expect(ours.map(line)).toEqual(real.map(line));
  return ours.map(({ name }) => name);
}

function claudePlugins(box: Scratch, enabledPlugins: Record<string, boolean>): void {
  const plugins = Object.keys(enabledPlugins).map((id) => {
    const [name] = id.split("@");
    const installPath = box.path(`.claude/plugins/cache/market/${name}/1.0.0`);
    box.skill(`from-${name}`, "A plugin's skill.", { root: `${installPath}/skills` });
    return [id, [{ scope: "user", installPath }]];
  });
  box.write(".claude/plugins/installed_plugins.json", { version: 2, plugins: Object.fromEntries(plugins) });
  box.write(".claude/settings.json", { enabledPlugins });
}

describe("Cursor's own loader finds what we find", () => {
  it("among odd files in odd places", async () => {
    const box = scratch();
    writeOddSkills(box, ".cursor/skills");
    expect((await expectSameSkills(box)).length).toBeGreaterThan(20);
  });

  it("with copies, links, rules and skipped folders", async () => {
    const box = scratch();
    for (const folder of [".cursor", ".claude", ".codex", ".grok", ".agents"])
      for (const root of [`${folder}/skills`, `project/${folder}/skills`]) {
        box.skill("copy", `The copy in ${root}`, { root });
        box.skill(`only-${folder.slice(1)}`, "Unique.", { root });
      }
    for (const name of ["build", "dist", "__pycache__", "skill-creator"])
      box.skill(name, "Skipped.", { root: ".codex/skills" });
    box.skill("rule", "Always.", { extra: "alwaysApply: true\n" });
    box.skill("globbed", "For some files.", { extra: 'paths: "*.ts"\n' });
    box.skill("long", "word ".repeat(500));
    symlinkSync(box.path(".claude/skills/long"), box.path(".agents/skills/link"), "junction");
    const names = await expectSameSkills(box);
    expect(names.filter((name) => name === "copy")).toHaveLength(2);
    expect(names).toContain("globbed");
  });

  it("with its own plugins and those of Claude Code", async () => {
    const box = scratch();
    claudePlugins(box, { "on@market": true, "off@market": false, "not-here@market": true });
    box.write("project/.claude/settings.local.json", { enabledPlugins: { "not-here@market": false } });
    box.skill("usual", "In the usual place.", { root: ".cursor/plugins/local/plain/skills" });
    for (const root of ["skills", "extra"])
      box.skill(`in-${root}`, "Either.", { root: `.cursor/plugins/local/named/${root}` });
    box.write(".cursor/plugins/local/named/.cursor-plugin/plugin.json", { name: "named", skills: "./extra" });
    expect((await expectSameSkills(box)).sort()).toEqual(["from-on", "in-extra", "usual"]);
  });
});

it("Cursor's own runner passes on our offer of a skill that the budget left out, and no folder moves", async () => {
  const box = scratch();
  mkdirSync(box.path(".claude"));
  writeManySkills(box, ".cursor/skills", 300);
  const path = box.skill("zz-pdf-forms", "Fill in PDF forms and sign them.", { root: ".cursor/skills" });
  expect((await box.skrt(["connect", "--yes"])).code).toBe(0);
  const { additional_context } = await runCursorHooks(box, "fill in this PDF form and sign it with zz-pdf-forms");
  // Cursor runs Claude Code's hooks too, and ours must stay silent there.
  expect(additional_context?.split(path)).toHaveLength(2);
  expect((await runCursorHooks(box, "thanks")).additional_context).toBeUndefined();
});
