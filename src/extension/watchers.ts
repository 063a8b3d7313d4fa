import { basename, dirname } from "node:path";
import * as vscode from "vscode";

/** Long enough to take a `git pull` or a copied folder as one change. */
const SETTLE_MS = 300;
/** From this many linked skills in one folder, a single watcher on that folder is cheaper than one on each. */
const MANY_SIBLINGS = 20;

/** Calls back shortly after anything changes in the given folders, at any depth, or in the given files. */
export class Watchers {
  private readonly active = new Map<string, vscode.Disposable>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly onChange: () => void) {}

  watch({ folders, files }: { folders: string[]; files: string[] }): void {
    const wanted = new Map<string, () => vscode.Disposable>();
    for (const [parent, names] of byParent(folders)) {
      const roots = names.size >= MANY_SIBLINGS ? [parent] : names.values();
      // A deleted folder may be reported alone, so no pattern narrower than `**` will do.
      for (const root of roots) wanted.set(root, () => this.start(root, "**", () => true));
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
    for (const [key, start] of wanted) if (!this.active.has(key)) this.active.set(key, start());
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watch({ folders: [], files: [] });
  }

  private start(folder: string, pattern: string, matters: (file: vscode.Uri) => boolean): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.file(folder), pattern),
    );
    const notice = (file: vscode.Uri) => {
      // The timer is not restarted, so a file that never stops changing cannot put the refresh off for ever.
      if (this.timer || !matters(file)) return;
      this.timer = setTimeout(() => {
        this.timer = undefined;
        this.onChange();
      }, SETTLE_MS);
    };
    watcher.onDidCreate(notice);
    watcher.onDidChange(notice);
    watcher.onDidDelete(notice);
    return watcher;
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
