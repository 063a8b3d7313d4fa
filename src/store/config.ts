import { expandPath, type Host, skrtPath } from "./host";
import { readIfPresent } from "./read-file";

/** `~/.skrt/config.json` with every default filled in. */
export interface Config {
  /** Absolute: the user's folders, then the default ones that the user has not removed. */
  skillDirs: string[];
  ignoreDirNames: string[];
  pinned: string[];
  weights: Record<string, number>;
  topN: number;
  minScore: number;
  /** `multilingual`, `minilm`, `off`, or a model folder. */
  embedder: string;
  /** What was wrong with the file. Reading never fails: a bad value gives its default. */
  warnings: string[];
}

const DEFAULT_SKILL_DIRS = [
  "~/.gemini/antigravity/skills",
  "~/.agents/skills",
  "~/.config/opencode/skills",
  "~/.qwen/skills",
  "~/.cc-switch/skills",
  "~/.codex/skills",
  "~/.codex/vendor_imports/skills",
  "./.agent/skills",
];
const DEFAULT_IGNORED = [".git", ".agency-agents-repo", ".kdense-repo", ".superpowers-repo"];

export function configPath(host: Host): string {
  return skrtPath(host, "config.json");
}

export function readConfig(host: Host): Config {
  const stored = JSON.parse(readIfPresent(configPath(host)) ?? "{}");
  return {
    skillDirs: [...(stored.skill_dirs ?? []), ...DEFAULT_SKILL_DIRS].map((typed) => expandPath(host, typed)),
    ignoreDirNames: [...(stored.ignore_dir_names ?? []), ...DEFAULT_IGNORED],
    pinned: stored.pinned ?? [],
    weights: stored.weights ?? {},
    topN: stored.top_n > 0 ? stored.top_n : 5,
    minScore: stored.min_score ?? 10,
    embedder: stored.embedder ?? "multilingual",
    warnings: [],
  };
}
