import * as vscode from "vscode";
import { figure } from "../store/wording";
import type { IndexProgress } from "./child/messages";
import type { LibraryClient } from "./library-client";
import { showErrorOnce, warnOnce } from "./notices";
import { serial } from "./serial";

/** Makes the missing vectors in the background, with its progress in the status bar. */
export class Indexing {
  private readonly item = vscode.window.createStatusBarItem("indexing", vscode.StatusBarAlignment.Left);
  private readonly finished = new vscode.EventEmitter<void>();

  /** Fires when vectors were made, so the same request may now rank differently. */
  readonly onFinish = this.finished.event;
  readonly catchUp = serial(() => this.run({}).catch(showErrorOnce));

  constructor(private readonly library: LibraryClient) {
    this.item.name = "Skill Router: indexing";
    this.item.tooltip = "Keywords answer until the model has read every skill.";
  }

  async run(options: { force?: boolean; provider?: boolean }): Promise<void> {
    try {
      for (const notice of await this.library.call("finishIndex", options)) warnOnce(notice);
    } finally {
      if (this.item.text !== "") this.finished.fire();
      this.item.text = "";
      this.item.hide();
    }
  }

  showProgress({ done, total }: IndexProgress): void {
    this.item.text = `$(sync~spin) Indexing skills ${figure(done)}/${figure(total)}`;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
    this.finished.dispose();
  }
}
