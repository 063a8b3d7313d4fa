import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Host } from "../../src/base/host";
import { createScratch, DIST } from "../../test/support/create-scratch";
import type { BenchSkill } from "./data";

export const SKRT = join(DIST, "skrt.js");

export interface BenchHome {
  host: Host;
  /** The `SKILL.md` of each skill, by its id. */
  paths: Map<string, string>;
  skrt(args: string[], input?: string): string;
  write(file: string, content: object): void;
  remove(): void;
}

/** A scratch home with these skills installed for Claude Code, and a clean environment. */
export function benchHome(skills: readonly BenchSkill[]): BenchHome {
  const { host, write, remove } = createScratch();
  const taken = new Map<string, number>();
  const paths = new Map<string, string>();
  for (const { id, folder, text } of skills) {
    const copies = taken.get(folder) ?? 0;
    taken.set(folder, copies + 1);
    paths.set(id, write(join(".claude", "skills", copies === 0 ? folder : `${folder}--${copies}`, "SKILL.md"), text));
  }
  const { cwd, env, execPath } = host;
  const skrt = (args: string[], input = "") =>
    execFileSync(execPath, [SKRT, ...args], { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
  return { host, paths, skrt, write, remove };
}
