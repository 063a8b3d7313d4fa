import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Watched } from "./child/messages";

/** Long enough to take a `git pull` or a copied folder as one change. */
const SETTLE_MS = 300;
/**
 * A watcher misses what happens while it starts, and never says when it has. One on a missing folder starts up to five
 * seconds after the folder appears. So we look again after these times.
 */
const STARTING_MS = [2000, 7000, 30_000];
/** From this many linked skills in one folder, a single watcher on that folder is cheaper than one on each. */
const MANY_SIBLINGS = 20;
/** A skill's folder can be a whole repository, with builds and logs that change all day. */
const NOISE = /[\\/](\.git|node_modules|__pycache__)[\\/]/;
const READ_BY_US = /(\.(md|ya?ml|jsonc?|toml)|\/[^./]*)$/i;

/** Calls back shortly after anything changes in the given folders, at any depth, or in the given files. */
export class Watchers {
  private readonly active = new Map<string, vscode.Disposable>();
  private missing: string[] = [];
  private timer?: NodeJS.Timeout;
  private startingTimers: NodeJS.Timeout[] = [];

  constructor(private readonly onChange: () => void) {}

  watch({ folders, files, missing }: Watched): void {
    const wanted = new Map<string, () => vscode.Disposable>();
    for (const [parent, names] of byParent(folders)) {
      const roots = names.size >= MANY_SIBLINGS && parent !== homedir() ? [parent] : names.values();
      // A deleted folder may be reported alone, so no pattern narrower than `**` will do.
      for (const root of roots)
        wanted.set(root, () => this.start(root, "**", ({ fsPath }) => !NOISE.test(fsPath.slice(root.length))));
    }
    for (const [parent, names] of byParent(files)) {
      const start = () => this.start(parent, "*", ({ fsPath }) => names.has(basename(fsPath)));
      wanted.set([parent, ...names.keys()].join("\0"), start);
    }
    for (const [key, watcher] of this.active) {
      if (wanted.has(key)) continue;
      watcher.dispose();
      this.active.delete(key);
    }
    const added = [...wanted].filter(([key]) => !this.active.has(key));
    for (const [key, start] of added) this.active.set(key, start());
    const hasAppeared = this.missing.some((folder) => !missing.includes(folder));
    this.missing = missing;
    if (added.length === 0 && !hasAppeared) return;
    for (const timer of this.startingTimers) clearTimeout(timer);
    this.startingTimers = STARTING_MS.map((delay) => setTimeout(this.onChange, delay));
  }

  dispose(): void {
    for (const timer of [this.timer, ...this.startingTimers]) clearTimeout(timer);
    for (const watcher of this.active.values()) watcher.dispose();
  }

  private start(folder: string, pattern: string, matters: (file: vscode.Uri) => boolean): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.file(folder), pattern),
    );
    const notice = (file: vscode.Uri) => matters(file) && this.schedule();
    watcher.onDidCreate(notice);
    watcher.onDidChange((file) => READ_BY_US.test(file.path) && notice(file));
    watcher.onDidDelete(notice);
    return watcher;
  }

  /** A running timer is not restarted, so a file that never stops changing cannot put the refresh off for ever. */
  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, SETTLE_MS);
  }
}

/** Each parent folder, with its paths by name. */
function byParent(paths: readonly string[]): Map<string, Map<string, string>> {
  const parents = new Map<string, Map<string, string>>();
  for (const path of paths) {
    parents.set(dirname(path), (parents.get(dirname(path)) ?? new Map()).set(basename(path), path));
  }
  return parents;
}
