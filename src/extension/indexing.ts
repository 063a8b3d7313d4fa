import * as vscode from "vscode";
import { formatNumber } from "../base/text";
import type { IndexProgress, IndexRequest } from "./child/messages";
import type { LibraryClient } from "./library-client";
import { inform, showErrorOnce, warnOnce, whileBusy } from "./notices";
import { serial } from "./serial";

/** Makes the missing vectors in the background, with its progress in the status bar. */
export class Indexing {
  private readonly item = vscode.window.createStatusBarItem("indexing", vscode.StatusBarAlignment.Left);
  private readonly finished = new vscode.EventEmitter<void>();
  /** Two jobs at once would do the same work, and a rebuild would delete the files that the other is using. */
  private readonly runNext = serial(() => this.run());
  private next: IndexRequest = {};

  /** Fires when vectors were made, so the same request may now rank differently. */
  readonly onFinish = this.finished.event;
  readonly catchUp = () => this.runNext().catch(showErrorOnce);

  constructor(private readonly library: LibraryClient) {
    this.item.name = "Skill Router: indexing";
    this.item.tooltip = "Keywords answer until the model has read every skill.";
  }

  /** Also has the provider embed the skills, where one is set up. */
  withProvider(): Promise<void> {
    this.next.provider = true;
    return this.runNext();
  }

  /** The provider's vectors go with the rest, so they are made again too. */
  async rebuild(): Promise<void> {
    this.library.retryModel();
    this.next.force = true;
    await whileBusy("Rebuilding the index", this.withProvider());
    inform("The index is rebuilt.");
  }

  showProgress({ done, total }: IndexProgress): void {
    this.item.text = `$(sync~spin) Indexing skills ${formatNumber(done)}/${formatNumber(total)}`;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
    this.finished.dispose();
  }

  private async run(): Promise<void> {
    const request = this.next;
    this.next = {};
    try {
      for (const notice of await this.library.call("finishIndex", request)) warnOnce(notice);
    } finally {
      if (this.item.text !== "") this.finished.fire();
      this.item.text = "";
      this.item.hide();
    }
  }
}
