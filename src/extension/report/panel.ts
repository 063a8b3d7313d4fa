import * as vscode from "vscode";
import { Conversation, type ReportActions } from "./conversation";
import { pageHtml } from "./html";

export interface ReportPanel extends vscode.Disposable {
  /** Opens the one report tab, or brings it forward, on this agent's page. */
  show(agent?: string): void;
  /** Fetches the report again, if the tab is open. */
  refresh(): void;
}

export function createReportPanel(extensionUri: vscode.Uri, actions: ReportActions): ReportPanel {
  let open: { panel: vscode.WebviewPanel; conversation: Conversation } | undefined;

  function create() {
    const dist = vscode.Uri.joinPath(extensionUri, "dist");
    const panel = vscode.window.createWebviewPanel("skillRouter.report", "Skill Report", vscode.ViewColumn.Active, {
      enableScripts: true,
      localResourceRoots: [dist],
    });
    const { webview } = panel;
    const conversation = new Conversation(actions, (message) => {
      // An answer can arrive after the tab has closed, and posting it then would throw.
      if (open?.panel === panel) void webview.postMessage(message);
    });
    webview.onDidReceiveMessage((message) => conversation.receive(message));
    panel.onDidDispose(() => {
      open = undefined;
    });
    panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.png");
    webview.html = pageHtml(webview.cspSource, (file) =>
      webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString(),
    );
    return { panel, conversation };
  }

  // A hidden or new page asks for the report itself once it has loaded.
  const refresh = () => {
    if (open?.panel.visible) void open.conversation.sendReport();
  };

  return {
    show(agent) {
      const existing = open;
      open ??= create();
      open.conversation.turnTo(agent);
      if (!existing) return;
      refresh();
      existing.panel.reveal();
    },
    refresh,
    dispose: () => open?.panel.dispose(),
  };
}
