import type * as vscode from "vscode";
import type { App } from "./app";
import { registerCommands } from "./commands";
import { Indexing } from "./indexing";
import { LibraryClient } from "./library-client";
import { log, showError } from "./notices";
import { OverviewModel } from "./overview-model";
import { Projects } from "./projects";
import { onSettingChange } from "./settings";
import { putSkrtOnPath } from "./setup/getting-started";
import { registerCodeLens } from "./skill-file/code-lens";
import { SkillDiagnostics } from "./skill-file/diagnostics";
import { createStatusBar } from "./status-bar";
import { TriggerExplorer } from "./testing/explorer";
import { registerTool } from "./tool";
import { SkillTree } from "./tree/view";

export function activate(context: vscode.ExtensionContext): void {
  const app = createApp(context);
  const tree = new SkillTree(app);
  const diagnostics = new SkillDiagnostics(app);
  context.subscriptions.push(
    tree,
    diagnostics,
    createStatusBar(app.model),
    registerCodeLens(app.model),
    new TriggerExplorer(app),
    registerTool(app.library),
    registerCommands(app, tree, diagnostics),
    onSettingChange("terminalCommand", () => putSkrtOnPath(app).catch(showError)),
  );
  // Starting a process takes longer than all of the above, so the editor's other work goes first.
  setTimeout(() => start(app).catch(showError));
}

function createApp(context: vscode.ExtensionContext): App {
  const projects = new Projects();
  const library = new LibraryClient({
    script: context.asAbsolutePath("dist/child.js"),
    env: process.env,
    projects: () => projects.paths(),
    log: (line) => log().warn(line),
    onIndexing: (progress) => indexing.showProgress(progress),
    onCrash: () => model.refresh(),
  });
  const indexing = new Indexing(library);
  const model = new OverviewModel(library, projects);
  context.subscriptions.push(projects, library, model, indexing, model.onScan(indexing.catchUp));
  return { context, library, model, indexing };
}

async function start(app: App): Promise<void> {
  await Promise.all([putSkrtOnPath(app), app.model.refresh()]);
  await app.library.call("refreshCopy");
  // An outdated copy counts as drift, and no poll sees it being replaced.
  if (app.model.overview.drift) await app.model.refresh();
}
