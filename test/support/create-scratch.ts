import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Host } from "../../src/base/host";

/** The program under test: this checkout's build, unless an unpacked package is given. */
export const DIST = process.env.SKRT_TEST_DIST ?? resolve(import.meta.dirname, "../../dist");

/** On Windows, a space or a letter outside ASCII in the user's name is what breaks most programs. */
const HOME_NAME = process.platform === "win32" ? "Zoë Lee" : "home";

export type Scratch = ReturnType<typeof createScratch>;

/** A throwaway home with a git project inside. Relative paths start at the home. */
export function createScratch(homeName = HOME_NAME, skrtEnv: Record<string, string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "skrt-test-")));
  const home = join(root, homeName);
  const cwd = join(home, "project");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  const env = {
    HOME: home,
    USERPROFILE: home,
    PATH: process.platform === "win32" ? process.env.PATH : "/usr/bin:/bin",
  };
  const host: Host = {
    home,
    cwd,
    env,
    platform: process.platform,
    now: Date.now,
    installDir: DIST,
    execPath: process.execPath,
  };
  const path = (...parts: string[]) => resolve(home, ...parts);

  function write(file: string, content: string | Uint8Array | object) {
    mkdirSync(dirname(path(file)), { recursive: true });
    const plain = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path(file), plain ? content : `${JSON.stringify(content, null, 2)}\n`);
    return path(file);
  }

  function skill(name: string, description: string, { root = ".claude/skills", body = "Steps.", extra = "" } = {}) {
    const text = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n${extra}---\n\n${body}\n`;
    return write(join(root, name, "SKILL.md"), text);
  }

  function skrt(args: string[], options: { input?: string; cwd?: string; env?: Record<string, string> } = {}) {
    const child = spawn(process.execPath, [join(DIST, "skrt.js"), ...args], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...skrtEnv, ...options.env },
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    child.stdin.on("error", () => {}).end(options.input ?? "");
    return new Promise<typeof output & { code: number | null }>((done) =>
      child.on("close", (code) => done({ ...output, code })),
    );
  }

  const json = async (...call: Parameters<typeof skrt>) => JSON.parse((await skrt(...call)).stdout);
  const read = (file: string) => readFileSync(path(file), "utf8");
  return { root, home, cwd, env, host, path, write, read, skill, skrt, json, remove: () => removeFolder(root) };
}

async function removeFolder(folder: string): Promise<void> {
  // Windows keeps a file that this process still has open, such as a model's, and no retry would help.
  if (process.platform === "win32") return rm(folder, { recursive: true, force: true }).catch(() => {});
  // A background job may still be writing here. `rm` lists the folder again at each retry, which `rmSync` does not.
  await rm(folder, { recursive: true, force: true, maxRetries: 20 });
}
