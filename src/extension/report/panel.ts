import * as vscode from "vscode";
import type { App } from "../app";
import { disable, park, parkUnused, unpark } from "../changes/parking";
import { propose } from "../changes/plans";
import { showError } from "../notices";
import { openSkill } from "../skill-actions";
import { showListing } from "../text-tab";
import { pageHtml, type ReportActions, ReportController } from "./controller";

const TITLE = "Skill Report";

/** There is at most one report tab. */
let open: { panel: vscode.WebviewPanel; controller: ReportController } | undefined;

/** Opens the report, or brings it forward, on this agent's page. */
export function showReport(app: App, agent?: unknown): void {
  const existing = open;
  open ??= createPanel(app);
  open.controller.selectAgent(typeof agent === "string" ? agent : app.model.agent?.agent);
  if (!existing) return;
  // A hidden or new page asks for the report itself once it has loaded.
  if (existing.panel.visible) void existing.controller.sendReport();
  existing.panel.reveal();
}

function createPanel(app: App) {
  const { context, model } = app;
  const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
  const title = () => (model.projectName ? `${TITLE}: ${model.projectName}` : TITLE);
  const panel = vscode.window.createWebviewPanel("skillRouter.report", title(), vscode.ViewColumn.Active, {
    enableScripts: true,
    localResourceRoots: [dist],
  });
  const { webview } = panel;
  const controller = new ReportController(reportActions(app), (message) => {
    // An answer can arrive after the tab has closed, and posting it then would throw.
    if (open?.panel === panel) void webview.postMessage(message);
  });
  webview.onDidReceiveMessage((message) => controller.receive(message));
  const following = model.onChange(() => {
    panel.title = title();
    if (panel.visible) void controller.sendReport();
  });
  panel.onDidDispose(() => {
    following.dispose();
    open = undefined;
  });
  panel.iconPath = vscode.Uri.joinPath(context.extensionUri, "media", "icon.png");
  webview.html = pageHtml(webview.cspSource, (file) =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString(),
  );
  return { panel, controller };
}

function reportActions(app: App): ReportActions {
  const { library, model } = app;
  const selection = async (agent: string, paths: string[]) => {
    await model.complete();
    // The report also lists agents' commands, which are not in the overview.
    return { agents: [agent], skills: paths.map((realPath) => model.skillAt(realPath) ?? { realPath, inAgents: [] }) };
  };
  return {
    // The report reads the files as they are now, so the status bar must not stay behind it until the next poll.
    report: () => library.call("doctorReport").finally(() => void model.refreshIfChanged()),
    saving: (agent, paths) => library.call("parkingSaving", { agent, paths }),
    park: async (agent, paths) => park(app, await selection(agent, paths)),
    unpark: async (agent, paths) => unpark(app, await selection(agent, paths)),
    disable: async (agent, paths) => disable(app, await selection(agent, paths)),
    parkToFit: (agent) => propose(app, { action: "park", agents: [agent], fit: {} }),
    parkUnused: (agent) => parkUnused(app, agent),
    parkPlugin: (agent, plugin) => propose(app, { action: "park", agents: [agent], plugins: [plugin] }),
    repair: (agent) => propose(app, { action: "apply", agents: [agent] }),
    connect: (agent) => propose(app, { action: "connect", agents: [agent] }),
    open: openSkill,
    showListing: (agent) => showListing(app, agent),
    showError,
  };
}
