// The use counts that ranking reads: one small cache file for each agent, so that no prompt waits for a transcript.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cachePath, type Host } from "../../base/host";
import { readIfPresent, realPathOf } from "../../base/read-file";
import { DAY_MS } from "../../base/time";
import type { History, PastEvent } from "../../ranking/history";

/** A time, and the index of a project in `projects`, or -1 if the project is not known. */
export type StoredEvent = [at: number, project: number];

export interface StoredCounts {
  projects: string[];
  /** A skill goes by its own name or its folder's. */
  skills: [name: string, uses: StoredEvent[], ignored: StoredEvent[]][];
}

/** The number in the name changes with the layout. */
export function countsPath(host: Host, ...file: string[]): string {
  return cachePath(host, "use-counts-1", ...file);
}

/**
 * Returns what this user did with each skill, as seen from the host's project. Uses count in any agent. Ignored offers
 * count only in `agents`, if any are given, because an agent that cannot open a skill ignores it however well it fits.
 */
export function readHistory(host: Host, agents: readonly string[] = []): History {
  const history = new Map<string, { uses: PastEvent[]; ignored: PastEvent[] }>();
  const files = existsSync(countsPath(host)) ? readdirSync(countsPath(host)) : [];
  const here = files.length > 0 && repositoryOf(host.cwd);
  for (const file of files.filter((name) => name.endsWith(".json"))) {
    const [agent = ""] = file.split(/[@.]/);
    try {
      const { projects, skills }: StoredCounts = JSON.parse(readFileSync(countsPath(host, file), "utf8"));
      const seen = ([at, project]: StoredEvent) => ({
        daysAgo: Math.max((host.now() - at) / DAY_MS, 0) || 0,
        here: projects[project] === here,
      });
      for (const [name, uses, ignored] of skills) {
        const known = history.get(name) ?? { uses: [], ignored: [] };
        history.set(name, known);
        known.uses.push(...uses.map(seen));
        if (agents.length === 0 || agents.includes(agent)) known.ignored.push(...ignored.map(seen));
      }
    } catch {
      // A damaged cache counts for nothing, and the next update replaces it.
    }
  }
  return history;
}

/**
 * Returns one project for all the subfolders and worktrees of a git repository. Outside one, the folder is its own
 * project.
 */
export function repositoryOf(folder: string): string {
  const start = realPathOf(folder);
  let root = start;
  while (!existsSync(join(root, ".git"))) {
    if (root === dirname(root)) return start;
    root = dirname(root);
  }
  try {
    const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(readIfPresent(join(root, ".git")) ?? "")?.[1];
    return main ? resolve(root, main) : root;
  } catch {
    // In the main checkout `.git` is a folder, which cannot be read as text.
    return root;
  }
}
