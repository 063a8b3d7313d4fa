import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { UserError } from "../../src/base/errors";
import { LibraryClient } from "../../src/extension/library-client";
import { DIST, type Scratch, scratch } from "../support/scratch";

/** `preload` runs in each child before our code does. */
function client(home: Scratch, preload = "") {
  const events = { deaths: 0 };
  const library = new LibraryClient({
    script: join(DIST, "child.js"),
    env: { ...home.env, NODE_OPTIONS: `--require "${home.write("preload.cjs", preload).replaceAll("\\", "/")}"` },
    projects: () => [home.cwd],
    log() {},
    onIndexing() {},
    onCrash: () => events.deaths++,
  });
  onTestFinished(() => library.dispose());
  return { library, events };
}

const DIES_ONCE = `
  const { existsSync, writeFileSync } = require("node:fs");
  const mark = __dirname + "/died";
  if (!existsSync(mark)) { writeFileSync(mark, ""); process.exit(9); }`;

it("asks the next child when one dies", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  const { library, events } = client(home, DIES_ONCE);
  const { skills } = await library.call("skillsOverview");
  expect(skills.map(({ name }) => name)).toEqual(["pdf"]);
  expect(events.deaths).toBe(1);
});

it("does not repeat a change that was cut short", async () => {
  const { library } = client(scratch(), DIES_ONCE);
  await expect(library.callOnce("updateSources")).rejects.toThrow("stopped (exit code 9)");
});

it("answers by keywords, and says why, once the model has killed the child repeatedly", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  const { library } = client(home, "process.dlopen = () => process.kill(process.pid, 'SIGKILL');");
  expect(await library.call("finishIndex", {})).toEqual([expect.stringContaining("kept stopping")]);
  const answer = await library.call("routeKeystroke", "merge PDF files", { top: 3 });
  expect(answer).toMatchObject({ semantic: false, matches: [{ skill: { name: "pdf" } }] });
  expect(answer.notices[0]).toContain("kept stopping");
});

it("gives up on a child that never starts", async () => {
  const { library, events } = client(scratch(), "process.exit(1)");
  await expect(library.call("skillsOverview")).rejects.toThrow("stopped");
  expect(events.deaths).toBe(3);
});

it("passes on an error that the user can act on as such", async () => {
  const { library } = client(scratch());
  await expect(library.call("addPins", [" "])).rejects.toBeInstanceOf(UserError);
});

it("switches onnxruntime's telemetry off before the child runs", async () => {
  const home = scratch();
  const preload = `require("node:fs").writeFileSync(__dirname + "/telemetry", process.env.ORT_DISABLE_TELEMETRY ?? "")`;
  await client(home, preload).library.call("refreshSessions");
  expect(home.read("telemetry")).toBe("1");
});

it("answers a keystroke while the other work is stuck", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  const { library } = client(
    home,
    `if (!require("node:worker_threads").isMainThread) for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`,
  );
  void library.call("fullOverview");
  const { matches } = await library.call("routeKeystroke", "pdf", { top: 1, keywords: true });
  expect(matches[0]?.skill.name).toBe("pdf");
});

it("keeps the keystroke session until the skills change", async () => {
  const home = scratch();
  home.skill("pdf", "Merge PDF files");
  const { library } = client(home);
  const best = async () => (await library.call("routeKeystroke", "slides", { top: 1, keywords: true })).matches[0];
  expect(await best()).toBeUndefined();
  home.skill("slides", "Build a deck");
  await library.call("refreshSessions");
  expect((await best())?.skill.name).toBe("slides");
});

it("sees a project that was opened through a link by its real path, as skrt does", async () => {
  const home = scratch();
  const real = home.skill("local", "Merge PDF files", { root: "project/.claude/skills" });
  symlinkSync(home.cwd, home.path("link"), "junction");
  const { library } = client({ ...home, cwd: home.path("link") });
  expect((await library.call("skillsOverview")).skills.map(({ path }) => path)).toEqual([real]);
});
