import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Host } from "../../src/store/host";
import type { BenchSkill } from "./data";

const DIST = resolve("dist");
export const SKRT = join(DIST, "skrt.js");

export interface BenchHome {
  host: Host;
  /** The `SKILL.md` of each skill, by its id. */
  paths: Map<string, string>;
  skrt(args: string[], input?: string): string;
  remove(): void;
}

/** A scratch home with these skills installed for Claude Code, and a clean environment. */
export function benchHome(skills: readonly BenchSkill[]): BenchHome {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "skrt-bench-")));
  const cwd = join(home, "project");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  const taken = new Map<string, number>();
  const paths = new Map<string, string>();
  for (const { id, folder, text } of skills) {
    const copies = taken.get(folder) ?? 0;
    taken.set(folder, copies + 1);
    const place = join(home, ".claude", "skills", copies === 0 ? folder : `${folder}--${copies}`);
    mkdirSync(place, { recursive: true });
    writeFileSync(join(place, "SKILL.md"), text);
    paths.set(id, join(place, "SKILL.md"));
  }
  const env = { HOME: home, USERPROFILE: home, PATH: "/usr/bin:/bin" };
  const { platform, execPath } = process;
  return {
    host: { home, cwd, env, platform, execPath, now: Date.now, installDir: DIST },
    paths,
    skrt: (args, input = "") =>
      execFileSync(execPath, [SKRT, ...args], { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30 }),
    remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 10 }),
  };
}
