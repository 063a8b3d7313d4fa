import { existsSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../base/errors";
import type { Host } from "../base/host";
import { SKILL_FILE } from "../skills/walk";
import { runProgram } from "./run-program";

export interface PendingCommits {
  /** The newest commit comes first. */
  commits: string[];
  /** This is false when the commits are only those that the last fetch brought. */
  complete: boolean;
}

/** Without this check, git would act on whichever repository lies above the folder. */
export function checkoutProblem(folder: string): string | undefined {
  if (!existsSync(folder)) return `${folder} does not exist.`;
  return existsSync(join(folder, ".git")) ? undefined : `${folder} is not a git checkout.`;
}

export class Checkout {
  constructor(
    private readonly host: Host,
    readonly folder: string,
  ) {
    const problem = checkoutProblem(folder);
    if (problem) throw new UserError(problem);
  }

  async revision(): Promise<string> {
    return (await this.git("rev-parse", "HEAD")).trim();
  }

  async pull(): Promise<void> {
    await this.git("pull", "--ff-only", "--quiet");
  }

  /** Uses no network and writes nothing, so only a remote on this machine can be asked. */
  async pendingCommits(): Promise<PendingCommits> {
    const log = async (range: string, folder: string) =>
      (await this.gitIn(folder, "log", "--format=%h %s", range, "--")).split("\n").filter(Boolean);
    try {
      const address = (await this.git("ls-remote", "--get-url")).trim();
      const remote = address.startsWith("file://") ? fileURLToPath(address) : resolve(this.folder, address);
      const branch = (await this.git("branch", "--show-current")).trim();
      const upstream = (await this.git("config", `branch.${branch}.merge`)).trim();
      // In any other folder, git would act on a repository above it.
      const isRepository = [".git", "HEAD"].some((marker) => existsSync(join(remote, marker)));
      if (isRepository) return { commits: await log(`${await this.revision()}..${upstream}`, remote), complete: true };
    } catch {
      // What the last fetch brought is still worth showing.
    }
    return { commits: await log("HEAD..@{upstream}", this.folder).catch(() => []), complete: false };
  }

  async skillChanges(from: string, to: string): Promise<SkillChanges> {
    return compareSkills(await this.skillsAt(from), await this.skillsAt(to));
  }

  /** A skill's version is its folder's tree, so a change to its scripts or references counts too. */
  private async skillsAt(revision: string): Promise<SkillVersions> {
    const entries = (await this.git("ls-tree", "-r", "-t", "-z", revision)).split("\0");
    const objects = new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.split("\t")[0]]));
    const files = [...objects.keys()].filter((path) => posix.basename(path) === SKILL_FILE);
    return new Map(
      files.map((file) => {
        const folder = posix.dirname(file);
        return [file, { name: basename(join(this.folder, folder)), version: objects.get(folder) ?? revision }];
      }),
    );
  }

  private git(...args: string[]): Promise<string> {
    return this.gitIn(this.folder, ...args);
  }

  private async gitIn(folder: string, ...args: string[]): Promise<string> {
    // If git were started in the checkout, Windows would prefer a git.exe that the checkout contains.
    const { failure, stdout, output } = await runProgram(this.host, this.host.installDir, "git", [
      "-C",
      folder,
      ...args,
    ]);
    if (!failure) return stdout;
    // A remote's address may hold a token.
    throw new UserError(`git ${args[0]} ${failure}.\n${output.replace(/\/\/[^/@\s]+@/g, "//")}`.trim());
  }
}

/** Each list holds skills' folder names, sorted. */
export interface SkillChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

/** The keys are the paths of the `SKILL.md` files. */
export type SkillVersions = Map<string, { name: string; version: string }>;

export function compareSkills(before: SkillVersions, after: SkillVersions): SkillChanges {
  const changes: SkillChanges = { added: [], changed: [], removed: [] };
  for (const [path, { name, version }] of after) {
    const earlier = before.get(path);
    if (earlier?.version !== version) changes[earlier ? "changed" : "added"].push(name);
  }
  for (const [path, { name }] of before) if (!after.has(path)) changes.removed.push(name);
  return changes;
}

export function mergeChanges(all: readonly SkillChanges[]): SkillChanges {
  const names = (heading: keyof SkillChanges) => [...new Set(all.flatMap((changes) => changes[heading]))].sort();
  return { added: names("added"), changed: names("changed"), removed: names("removed") };
}
