import type { App } from "../app";
import { park, parkUnused, unpark } from "../changes/parking";
import { propose } from "../changes/plans";
import { showListing } from "../inspect";
import { showError } from "../notices";
import { openSkill } from "../skill-actions";
import { createReportPanel, type ReportPanel } from "./panel";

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
    return { agents: [agent], skills: paths.map((realPath) => model.skillAt(realPath) ?? { realPath, standings: [] }) };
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
