import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { LibraryClient } from "../../src/extension/library-client";
import { hookCommand } from "../../src/parking/install/hook-command";
import { DIST, type Scratch, scratch } from "../support/scratch";

const REQUEST = "fill in and sign this PDF form";

function homeWithSkills(name?: string) {
  const box = scratch(name);
  box.skill("pdf-forms", "Fill in, flatten and sign PDF forms.");
  box.skill("sql-review", "Review SQL queries for missing indexes and slow joins.");
  box.skill("changelog", "Write a changelog from the commits since the last release.");
  return box;
}

async function succeed(box: Scratch, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.skrt(args);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

async function start(box: Scratch, [program = "", ...args]: string[], input: string, windowsVerbatimArguments = false) {
  const child = spawn(program, args, { cwd: box.cwd, env: box.env, windowsVerbatimArguments });
  child.stdin.on("error", () => {}).end(input);
  const closed = new Promise((done) => child.on("close", done));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  return { stdout, stderr, code };
}

/** Runs a line as Node's `exec` does, and as Codex does where it has no PowerShell. */
const inCmd = (box: Scratch, line: string, input = "") =>
  start(box, ["cmd.exe", "/d", "/s", "/c", `"${line}"`], input, true);

/** Takes the deadline off an installed hook, whose launcher drops `NODE_OPTIONS`. */
function unhurry(box: Scratch): void {
  const script = ".skrt/program/skrt.js";
  const preload = JSON.stringify(join(import.meta.dirname, "../support/unhurried.cjs"));
  box.write(script, box.read(script).replace(/^#!.*/, `require(${preload});`));
}

const programFiles = (box: Scratch) => readdirSync(box.path(".skrt")).filter((name) => name.startsWith("program"));

function editorChild(box: Scratch) {
  const quiet = { log() {}, onIndexing() {}, onCrash() {} };
  const library = new LibraryClient({
    script: join(DIST, "child.js"),
    env: box.env,
    projects: () => [box.cwd],
    ...quiet,
  });
  onTestFinished(() => library.dispose());
  return library;
}

/** Wine cannot make a junction, but it shows a Linux link as a folder that leads elsewhere. */
async function junction(target: string, path: string): Promise<void> {
  const prefix = process.env.WINEPREFIX;
  if (!prefix) return symlinkSync(target, path, "junction");
  const onLinux = (windows: string) => `${prefix}/drive_c${windows.slice(2).replaceAll("\\", "/")}`;
  spawn("cmd.exe", ["/c", "ln.exe", "-s", onLinux(target), onLinux(path)], { stdio: "ignore" });
  await vi.waitFor(() => expect(existsSync(path)).toBe(true), { timeout: 30_000 });
}

describe.runIf(process.platform === "win32")("on Windows", () => {
  it("embeds each skill once, on the native ONNX Runtime, and keeps the vectors", async () => {
    const box = homeWithSkills();
    expect(await succeed(box, "index")).toContain("Embedded: 3");
    box.skill("changelog", "Write release notes.");
    expect(await succeed(box, "index")).toContain("Embedded: 1");
    expect(await succeed(box, "index")).not.toContain("Embedded");
    expect(JSON.parse(await succeed(box, "query", REQUEST))).toMatchObject({
      semantic: true,
      results: expect.arrayContaining([expect.objectContaining({ rank: 1, name: "pdf-forms" })]),
    });
    expect(await succeed(box, "status")).toContain("native");
  });

  it.each(["Zoë Lee", "R&D 李(1)"])(
    "runs skrt.cmd and the hook in the home %s, until disconnect removes them",
    async (name) => {
      const box = homeWithSkills(name);
      await succeed(box, "park", "pdf-forms", "--yes");
      unhurry(box);
      const skrt = String.raw`"%USERPROFILE%\.skrt\bin\skrt.cmd"`;
      const query = await inCmd(box, `${skrt} query --keywords "sign a PDF & süß form"`);
      expect(JSON.parse(query.stdout)).toMatchObject({ query: "sign a PDF & süß form" });
      expect((await inCmd(box, `${skrt} show no-such-skill`)).code).toBe(1);

      const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.UserPromptSubmit[0].hooks[0];
      const event = JSON.stringify({ cwd: box.cwd, prompt: `use pdf-forms to ${REQUEST}` });
      const offer = { code: 0, stderr: "", stdout: expect.stringContaining("pdf-forms") };
      expect(await inCmd(box, command, event)).toEqual(offer);
      // PowerShell hands cmd these same words, and its pipe may add a BOM and a line end.
      expect(await start(box, hookCommand(box.host, "claude").argv, `\uFEFF${event}\r\n`)).toEqual(offer);

      expect(await inCmd(box, `${skrt} disconnect --yes`)).toMatchObject({ code: 0, stderr: "" });
      expect(programFiles(box)).toEqual([]);
      expect(await inCmd(box, command, event)).toEqual({ code: 0, stdout: "", stderr: "" });
    },
  );

  it("never reads a prompt as a command, however the hook's line is quoted", async () => {
    const box = homeWithSkills();
    box.write(".skrt/config.json", { embedder: "off" });
    const { line, argv } = hookCommand(box.host, "qwen");
    const event = `${JSON.stringify({ prompt: '" & mkdir ran & "' })}\r\nmkdir ran\r\n`;
    for (const connected of [false, true]) {
      if (connected) await succeed(box, "connect", "--yes");
      await inCmd(box, line, event);
      await start(box, argv, event);
      // A Qwen Code that ignores `shell` puts a backslash before each quote.
      await start(box, ["cmd.exe", "/d", "/s", "/c", line], event);
    }
    expect(existsSync(join(box.cwd, "ran"))).toBe(false);
    // This shows that the prompt would run in a cmd that had lost its arguments.
    await start(box, ["cmd.exe"], `${event}exit\r\n`);
    expect(existsSync(join(box.cwd, "ran"))).toBe(true);
  });

  it("indexes and answers hooks beside a running editor", async () => {
    const box = homeWithSkills();
    await succeed(box, "park", "pdf-forms", "--yes");
    const editor = editorChild(box);
    const first = async (request: string) =>
      (await editor.call("routeKeystroke", request, { top: 1 })).matches[0]?.skill.name;
    expect(await first(REQUEST)).toBe("pdf-forms");

    box.skill("kiln", "Fire stoneware pottery in a kiln.");
    expect(await succeed(box, "index")).toContain("Embedded: 1");
    expect(await succeed(box, "index", "--force")).toContain("Embedded: 4");
    expect(await succeed(box, "index")).not.toContain("Embedded");
    expect(await first(REQUEST)).toBe("pdf-forms");

    const input = JSON.stringify({ cwd: box.cwd, prompt: `use pdf-forms to ${REQUEST}` });
    const hooks = [1, 2, 3].map(() => box.skrt(["hook", "--agent", "claude"], { input }));
    for (const hook of await Promise.all(hooks))
      expect(hook).toMatchObject({ stdout: expect.stringContaining("pdf-forms") });
    await editor.call("refreshSessions");
    expect(await first("fire my stoneware pottery")).toBe("kiln");
  });

  it("updates the copy while a process runs from it with the model loaded", async () => {
    const box = homeWithSkills();
    await succeed(box, "connect", "--yes");
    const running = spawn(process.execPath, [box.path(".skrt/program/skrt.js"), "query", "--batch"], {
      cwd: box.cwd,
      env: box.env,
    });
    onTestFinished(() => void running.kill());
    const ask = async () => {
      running.stdin.write(`${JSON.stringify({ query: REQUEST })}\n`);
      return String((await once(running.stdout, "data"))[0]);
    };
    expect(await ask()).toContain('"semantic":true');

    const manifest = ".skrt/program/installed.json";
    box.write(manifest, { ...JSON.parse(box.read(manifest)), version: "0.0" });
    await succeed(box, "connect", "--yes");
    expect(JSON.parse(box.read(manifest)).version).not.toBe("0.0");
    expect(await ask()).toContain("pdf-forms");
    running.stdin.end();
    await once(running, "close");
    await succeed(box, "disconnect", "--yes");
    expect(programFiles(box)).toEqual([]);
  });

  it("finds a skill behind a junction, once, and follows an edit of it", async () => {
    const box = homeWithSkills();
    const real = box.skill("kiln", "Fire stoneware pottery in a kiln.", { root: "store" });
    mkdirSync(box.path(".codex/skills"), { recursive: true });
    for (const agent of [".claude", ".codex"]) await junction(dirname(real), box.path(agent, "skills/kiln"));
    const found = async (request: string) =>
      JSON.parse(await succeed(box, "query", "--keywords", request)).results.map(({ name }) => name);
    expect(await found("stoneware pottery")).toEqual(["kiln"]);
    box.skill("kiln", "Glaze porcelain.", { root: "store" });
    expect(await found("glaze porcelain")).toEqual(["kiln"]);
  });
});
