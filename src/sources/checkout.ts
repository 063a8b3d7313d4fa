import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { SKILL_FILE } from "../skills/walk";
import { UserError } from "../store/errors";
import type { Host } from "../store/host";
import { runProgram } from "./run-program";
import { compareSkills, type SkillChanges, type SkillVersions } from "./skill-changes";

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

  /** The commits that were fetched and not yet pulled, newest first. It asks no remote. */
  async fetchedCommits(): Promise<string[]> {
    const log = await this.git("log", "--format=%h %s", "HEAD..@{upstream}", "--").catch(() => "");
    return log.split("\n").filter(Boolean);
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

  private async git(...args: string[]): Promise<string> {
    const { failure, stdout, output } = await runProgram(this.host, this.folder, "git", args);
    if (!failure) return stdout;
    // A remote's address may hold a token.
    throw new UserError(`git ${args[0]} ${failure}.\n${output.replace(/\/\/[^/@\s]+@/g, "//")}`.trim());
  }
}
