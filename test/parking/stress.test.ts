import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { connectionStatus, type PlanRequest } from "../../src/library/parking";
import { parkingHome, SKILLS } from "./support/parking-home";

type Box = ReturnType<typeof parkingHome>;

const SETTINGS = '{\n    "hooks": {"UserPromptSubmit": [{"hooks": [{"command": "mine"}]}]}\n}';

function home(): Box {
  const box = parkingHome();
  box.find(".claude/skills");
  box.install(".codex/skills");
  symlinkSync("../../.codex/skills/pdf-forms", box.path(".claude/skills/pdf-forms"));
  box.write(".claude/settings.json", SETTINGS);
  box.write(".codex/config.toml", "# mine\n");
  return box;
}

/** Runs skrt so that it fails at its `at`-th change to the disk. Tells whether it got that far. */
function failAt(box: Box, how: "kill" | "full", at: number, args: string[]) {
  const preload = ["--require", join(import.meta.dirname, "support/fail-at.cjs")];
  const env = { ...box.env, FAIL_HOW: how, FAIL_AT: String(at) };
  const run = spawnSync(process.execPath, [...preload, join(box.host.installDir, "skrt.js"), ...args, "--yes"], {
    cwd: box.cwd,
    env,
    encoding: "utf8",
  });
  // As if the killed holder's locks had had their time to expire.
  for (const path of readdirSync(box.home, { recursive: true, encoding: "utf8" }))
    if (path.endsWith(".skrt-lock")) utimesSync(box.path(path), 0, 0);
  return run.status === 0 ? undefined : run;
}

async function undoAll(box: Box): Promise<void> {
  while ((await box.run({ action: "undo" })).undoes);
}

function expectNothingLostOrStranded(box: Box): void {
  const places = [".codex/skills/pdf-forms", ".skrt/shelf/codex-skills/pdf-forms"].map((folder) =>
    join(folder, "SKILL.md"),
  );
  const [inPlace, shelved] = places.map((file) => existsSync(box.path(file)));
  expect(inPlace || shelved).toBe(true);
  expect(box.settings().hooks.UserPromptSubmit[0].hooks).toEqual([{ command: "mine" }]);
  if (!inPlace || box.read(".codex/config.toml").includes("enabled"))
    expect(box.read(".codex/skills/skill-router/SKILL.md")).toContain("disconnect");
  if (!inPlace || box.settings().skillOverrides)
    expect(box.read(".claude/skills/skill-router/SKILL.md")).toContain("disconnect");
}

describe.skipIf(process.platform === "win32").each([
  { flag: "hide", action: "undo" },
  { flag: "move", action: "disconnect" },
] as const)("park --$flag", { timeout: 600_000 }, ({ flag, action }) => {
  const args = ["park", "pdf-forms", `--${flag}`];
  const request: PlanRequest = { action: "park", names: ["pdf-forms"], [flag]: true };

  it("can be undone after a kill at any step", async () => {
    const box = home();
    const before = box.files();
    let at = 1;
    for (; failAt(box, "kill", at, args); at++) {
      expectNothingLostOrStranded(box);
      await undoAll(box);
      expect(box.files(), `killed at ${at}`).toEqual(before);
    }
    expect(at).toBeGreaterThan(20);
  });

  it("is finished by running it again after a kill at any step, and one undo takes both runs back", async () => {
    const box = home();
    const before = box.files();
    await box.run(request);
    const parked = box.files();
    await undoAll(box);
    for (let at = 1; failAt(box, "kill", at, args); at++) {
      await box.run(request);
      expect(box.files(), `killed at ${at}`).toEqual(parked);
      await box.run({ action: "undo" });
      expect(box.files(), `killed at ${at}`).toEqual(before);
    }
  });

  it(`is taken back by a second ${action} after a kill at any step of the first`, async () => {
    const box = home();
    const before = box.files();
    for (let at = 1, killed = true; killed; at++) {
      await box.run(request);
      killed = failAt(box, "kill", at, [action]) !== undefined;
      expectNothingLostOrStranded(box);
      await box.run({ action });
      expect(box.files(), `killed at ${at}`).toEqual(before);
    }
  });

  it("changes nothing when the disk fills up at any step", () => {
    const box = home();
    const before = box.files();
    for (let at = 1; ; at++) {
      const failed = failAt(box, "full", at, args);
      if (!failed) return expect(at).toBeGreaterThan(8);
      expect(failed.stderr).toMatch(/^skrt: Cannot .*no space left/);
      expect(box.files(), `full at ${at}`).toEqual(before);
    }
  });
});

describe.skipIf(process.platform === "win32")("a plan that is interrupted", { timeout: 600_000 }, () => {
  it("is undone after unpark of a shelved skill was killed and run again", async () => {
    const box = home();
    await box.run({ action: "park", names: ["pdf-forms"], move: true });
    const shelved = box.files();
    for (let at = 1; failAt(box, "kill", at, ["unpark", "pdf-forms"]); at++) {
      await box.run({ action: "unpark", names: ["pdf-forms"] });
      expect(existsSync(box.path(".codex/skills/pdf-forms")), `killed at ${at}`).toBe(true);
      await box.run({ action: "undo" });
      expect(box.files(), `killed at ${at}`).toEqual(shelved);
    }
  });

  it("keeps its lock while it is suspended, so that no other plan's record is lost", async () => {
    const box = home();
    const before = box.files();
    const preload = ["--require", join(import.meta.dirname, "support/fail-at.cjs")];
    const args = [...preload, join(box.host.installDir, "skrt.js"), "park", "pdf-forms", "--yes"];
    const suspended = spawn(process.execPath, args, {
      cwd: box.cwd,
      env: { ...box.env, FAIL_HOW: "stop", FAIL_AT: "3" },
    });
    onTestFinished(() => void suspended.kill("SIGKILL"));
    await once(suspended.stderr, "data");
    const longAgo = new Date(Date.now() - 20_000);
    utimesSync(box.path(".skrt/state/parking.json.skrt-lock"), longAgo, longAgo);
    await expect(box.run({ action: "park", names: ["changelog"] })).rejects.toThrow(/is suspended/);
    const resume = setInterval(() => suspended.kill("SIGCONT"), 50);
    expect(await once(suspended, "exit").finally(() => clearInterval(resume))).toEqual([0, null]);
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(before);
  });
});

it("loses nothing to ten writers at once", async () => {
  const box = parkingHome();
  const names = Array.from({ length: 10 }, (_, at) => `skill-${at}`);
  for (const name of names) box.skill(name, name);
  box.write(".claude/settings.json", SETTINGS);
  const before = box.files();
  const runs = await Promise.all(names.map((name) => box.skrt(["park", name, "--yes"])));
  expect(runs.map(({ stderr, code }) => stderr + code)).toEqual(names.map(() => "0"));
  expect(Object.keys(box.settings().skillOverrides).sort()).toEqual(names);
  expect(box.settings().hooks.UserPromptSubmit).toHaveLength(2);
  await undoAll(box);
  expect(box.files()).toEqual(before);
});

it.each([
  [
    "half-written",
    (box: Box) => box.write(".codex/config.toml", 'model = "gp'),
    /config\.toml is not valid TOML \(line 1/,
  ],
  [
    "commented, for Claude Code",
    (box: Box) => box.write(".claude/settings.json", "{\n// c\n}"),
    /settings\.json is not valid JSON \(line 2/,
  ],
  [
    "of another shape",
    (box: Box) => box.write(".codex/hooks.json", { hooks: [1] }),
    /hooks\.json, "hooks" is not an object/,
  ],
  ["read-only", (box: Box) => chmodSync(box.path(".codex/config.toml"), 0o444), /config\.toml is read-only/],
])("changes no file of an agent when one is %s", async (_, spoil, message) => {
  const box = parkingHome();
  box.install();
  box.install(".codex/skills");
  box.write(".codex/config.toml", "");
  spoil(box);
  const before = box.files();
  const { failures, steps } = await box.run({ action: "park", names: ["pdf-forms"] });
  expect(failures).toEqual([expect.stringMatching(message)]);
  expect(new Set(steps.flatMap(({ patch }) => patch.agents)).size).toBe(1);
  await box.run({ action: "undo" });
  expect(box.files()).toEqual(before);
});

it("never overwrites a damaged or newer state, and can be mended from its spare", async () => {
  const box = parkingHome();
  box.install();
  const before = box.files();
  await box.run({ action: "park", names: Object.keys(SKILLS), hide: true });
  const state = ".skrt/state/parking.json";
  for (const [text, message] of [
    [box.read(state).slice(0, 99), /damaged/],
    ['{"format": 1, "skills": [7]}', /damaged/],
    ['{"format": 3}', /newer/],
  ] as const) {
    box.write(state, text);
    await expect(box.run({ action: "disconnect" })).rejects.toThrow(message);
    expect(await connectionStatus(box.host)).toMatchObject([{ drift: [{ kind: "unreadable" }] }]);
    await box.hook("claude", "pdf-forms");
    expect(box.read(state)).toBe(text);
  }
  copyFileSync(box.path(`${state}.spare`), box.path(state));
  await box.run({ action: "disconnect" });
  expect(box.files()).toEqual(before);
});
