import * as vscode from "vscode";

/** The workspace's folders. Most agents see only the folder that they start in, and we take that to be the active editor's. */
export class Projects {
  /** This does not change while the active tab is in no folder, such as the report or a skill in the home folder. */
  private active?: string;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.changed.fire()),
    vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
  );

  constructor() {
    this.follow(vscode.window.activeTextEditor);
  }

  /** The active folder comes first. */
  paths(): string[] {
    return (vscode.workspace.workspaceFolders ?? [])
      .flatMap(({ uri }) => (uri.scheme === "file" ? uri.fsPath : []))
      .sort((a, b) => Number(b === this.active) - Number(a === this.active));
  }

  /** Returns the active folder's name, where there are several folders to tell apart. */
  activeName(): string | undefined {
    const [path, ...others] = this.paths();
    return path && others.length > 0 ? vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))?.name : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    const folder = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
    if (!folder) return;
    const [before] = this.paths();
    this.active = folder.uri.fsPath;
    if (this.paths()[0] !== before) this.changed.fire();
  }
}
