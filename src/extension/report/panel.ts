import * as vscode from "vscode";
import type { App } from "../app";
import { park, parkUnused, unpark } from "../changes/parking";
import { propose } from "../changes/plans";
import { showError } from "../notices";
import { openSkill } from "../skill-actions";
import { showListing } from "../text-tab";
import { Conversation, pageHtml, type ReportActions } from "./conversation";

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

let panel: ReportPanel | undefined;

export function showReport(app: App, agent?: unknown): void {
  panel ??= createPanel(app);
  panel.show(typeof agent === "string" ? agent : app.model.agent?.agent);
}

function createPanel(app: App): ReportPanel {
  const { context, library, model } = app;
  const selection = async (agent: string, paths: string[]) => {
    await model.complete();
    // The report also lists agents' commands, which are not in the overview.
    return { agents: [agent], skills: paths.map((realPath) => model.skillAt(realPath) ?? { realPath, inAgents: [] }) };
  };
  const created = createReportPanel(context.extensionUri, {
    report: () => library.call("doctorReport"),
    saving: (agent, paths) => library.call("parkingSaving", { agent, paths }),
    park: async (agent, paths) => park(app, await selection(agent, paths)),
    unpark: async (agent, paths) => unpark(app, await selection(agent, paths)),
    parkUnused: (agent) => parkUnused(app, agent),
    parkPlugin: (agent, plugin) => propose(app, { action: "park", agents: [agent], plugins: [plugin] }),
    repair: (agent) => propose(app, { action: "repair", agents: [agent] }),
    connect: (agent) => propose(app, { action: "connect", agents: [agent] }),
    open: openSkill,
    showListing: (agent) => showListing(app, agent),
    showError,
  });
  context.subscriptions.push(created, model.onChange(created.refresh));
  return created;
}
