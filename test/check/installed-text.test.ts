import { expect, it } from "vitest";
import { checkSkills, checkText } from "../../src/library/check";
import { scratch } from "../support/scratch";

const COLON = "---\nname: saw\ndescription: Use when: a saw is blunt\n---\nSteps.\n";

it.each([true, false])("checks a plugin's skill for its own agent alone (enabled: %s)", async (enabled) => {
  const home = scratch();
  const installPath = home.path(".claude/plugins/cache/market/tools/1.0.0");
  const path = home.write(`${installPath}/skills/saw/SKILL.md`, COLON);
  home.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "tools@market": [{ scope: "user", installPath, version: "1.0.0" }] },
  });
  home.write(".claude/settings.json", { enabledPlugins: { "tools@market": enabled } });
  const findings = await checkText(home.host, path, COLON);
  expect(findings).toMatchObject([{ code: "yaml", severity: "warning", agents: [] }]);
  if (enabled) expect(findings).toEqual((await checkSkills(home.host)).problems);
});

it("gives an open file its name clash, until the name is edited", async () => {
  const home = scratch();
  home.skill("trips", "Plan a journey by train");
  home.skill("trips", "Plan a journey by boat", { root: "project/.claude/skills" });
  const [clash] = (await checkSkills(home.host)).problems;
  const text = home.read(clash.file);
  expect(await checkText(home.host, clash.file, text)).toEqual([{ ...clash, code: "name-clash" }]);
  const moved = await checkText(home.host, clash.file, text.replace("name:", "license: MIT\nname:"));
  expect(moved).toMatchObject([{ code: "name-clash", line: 3 }]);
  const renamed = await checkText(home.host, clash.file, text.replace("trips", "boats"));
  expect(renamed.map(({ code }) => code)).not.toContain("name-clash");
});
