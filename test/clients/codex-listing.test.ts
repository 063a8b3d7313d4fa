import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Scratch, scratch } from "../support/scratch";
import { writeManySkills, writeOddSkills } from "../support/skill-sets";
import { installClient, OLDER_CODEX } from "./support/clients";
import { predict } from "./support/predict";
import { runClient } from "./support/run-client";

const ROOT = ".agents/skills";

/** We predict twice: before the client has ever run, and once it has written its built-ins to disk. */
async function compare(
  box: Scratch,
  options: { model?: string; cwd?: string; version?: string },
): Promise<Set<string>> {
  mkdirSync(box.path(".codex"), { recursive: true });
  const env = { PATH: join(await installClient("codex", options.version), ".bin") };
  const before = await predict("codex", box, { ...options, env });
  const sent = await runClient("codex", box, { ...options, args: options.model ? ["-m", options.model] : [] });
  const after = await predict("codex", box, { cwd: options.cwd });
  expect(after.listing.text.split("\n")).toEqual(sent.listing.split("\n"));
  expect(sent.listing).toContain(before.listing.text);
  expect(before.listing.tokens).toBe(after.listing.tokens);
  return new Set(after.skills.map(({ shown }) => shown));
}

describe("the newest Codex", () => {
  it.each([30, 600])("sends no descriptions for %i skills", async (count) => {
    const box = scratch();
    writeManySkills(box, ROOT, count);
    expect(await compare(box, {})).toEqual(new Set(["name", "absent"]));
  });

  it.each([undefined, "gpt-6.1-sol", "gpt-6.2-sol", "gpt-6.2-astra"])(
    "sends them again when told to, on %s",
    async (model) => {
      const box = scratch();
      writeManySkills(box, ROOT, 200);
      box.write(".codex/config.toml", "[features]\nomit_skill_descriptions = false\n");
      expect(await compare(box, { model })).toContain("cut");
    },
  );

  it("reads odd files as before", async () => {
    const box = scratch();
    writeOddSkills(box, ROOT);
    box.write(".codex/config.toml", "features.omit_skill_descriptions = false\n");
    await compare(box, {});
  });
});

describe(`Codex ${OLDER_CODEX}, character for character`, () => {
  const expectExact = (box: Scratch, options: { model?: string; cwd?: string } = {}) =>
    compare(box, { ...options, version: OLDER_CODEX });

  it("under budget, with odd files in odd places", async () => {
    const box = scratch();
    writeOddSkills(box, ROOT);
    expect(await expectExact(box)).not.toContain("cut");
  });

  it.each([undefined, "gpt-6.1-terra", "gpt-5.5", "local-model"])("cutting descriptions on %s", async (model) => {
    const box = scratch();
    writeManySkills(box, ROOT, 200);
    expect(await expectExact(box, { model })).toContain("cut");
  });

  it("leaving skills out", async () => {
    const box = scratch();
    writeManySkills(box, ROOT, 600);
    expect(await expectExact(box)).toContain("name");
  });

  it.each([
    "skills.max_context_tokens = 1234",
    "skills.max_context_tokens = 50000",
    "skills.bundled.enabled = false",
    "model_context_window = 100000",
    "model_context_window = 5000000",
    'model = "local-model"\nmodel_context_window = 600000',
  ])("with the settings %j", async (settings) => {
    const box = scratch();
    writeManySkills(box, ROOT, 300);
    box.write(".codex/config.toml", `${settings}\n`);
    await expectExact(box);
  });

  it.each([
    [1, OLDER_CODEX],
    [40, OLDER_CODEX],
    [40, undefined],
  ])("with every root, plugins and switches, at %i skills each, as version %s", async (count, version) => {
    const box = scratch();
    const roots = [
      ROOT,
      ".codex/skills",
      "project/.agents/skills",
      "project/.codex/skills",
      "project/sub/.agents/skills",
    ];
    for (const root of roots) writeManySkills(box, root, count);
    const plugin = (name: string, version: string, skills: number) => {
      const folder = `.codex/plugins/cache/market/${name}/${version}`;
      box.write(`${folder}/.codex-plugin/plugin.json`, { name });
      writeManySkills(box, `${folder}/skills`, skills, `v${version.replaceAll(".", "-")}`);
    };
    for (const version of ["1.9.0", "1.10.0"]) plugin("many", version, 3);
    plugin("single", "local", 1);
    plugin("pair", "1.0.0", 2);
    plugin("idle", "1.0.0", 1);
    for (const name of ["by-path", "by-name", "by-folder", "explicit"]) box.skill(name, "Switched.", { root: ROOT });
    box.write(`${ROOT}/explicit/agents/openai.yaml`, "policy:\n  allow_implicit_invocation: false\n");
    const off = (selector: string) => `[[skills.config]]\n${selector}\nenabled = false\n`;
    const settings = [
      ...["many", "single", "pair", "idle"].map((name) => `[plugins."${name}@market"]\nenabled = ${name !== "idle"}\n`),
      ...['path = "~/.agents/skills/by-path/SKILL.md"', 'path = "~/.agents/skills/by-folder"'].map(off),
      ...['name = "by-name"', 'name = "pair:v1-0-0-0"', 'name = "imagegen"'].map(off),
    ];
    box.write(".codex/config.toml", settings.join("\n"));
    await compare(box, { cwd: box.path("project/sub"), version });
  });

  it("with one skill, where an absolute path may cost less", async () => {
    const box = scratch();
    writeManySkills(box, ROOT, 1);
    box.write(".codex/config.toml", "skills.bundled.enabled = false\n");
    await expectExact(box);
  });

  it("where it gives up searching a folder", async () => {
    const box = scratch();
    for (let at = 0; at < 1990; at++) mkdirSync(box.path(ROOT, `empty-${at}`), { recursive: true });
    writeManySkills(box, ROOT, 20);
    expect(await expectExact(box)).toContain("absent");
  });
});
