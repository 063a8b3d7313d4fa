import * as vscode from "vscode";
import type { PlanRequest } from "../library/display";
import type { App } from "./app";
import type { Selection } from "./changes/selection";
import { log, showError } from "./notices";
import { openConfig, openWalkthrough } from "./setup/getting-started";
import type { SkillDiagnostics } from "./skill-file/diagnostics";
import type { SkillAction } from "./skill-state";
import { chooseAgent } from "./status-bar";
import type { SkillTree } from "./tree/view";

type Handler = (...args: unknown[]) => unknown;

// A command's code loads when it first runs, which keeps activation short.
const actions = () => import("./skill-actions");
const textTab = () => import("./text-tab");
const plans = () => import("./changes/plans");
const parking = () => import("./changes/parking");
const pins = () => import("./pins");
const connections = () => import("./changes/connections");
const folders = () => import("./setup/folders");
const models = () => import("./setup/models");

export function registerCommands(app: App, tree: SkillTree, diagnostics: SkillDiagnostics): vscode.Disposable {
  const plan = (request: PlanRequest) => async () => (await plans()).propose(app, request);
  const onSkills =
    (action: SkillAction, act: (selection: Selection) => Promise<unknown>): Handler =>
    async (...args) => {
      const selection = await (await import("./changes/selection")).selectedSkills(app, action, args);
      if (selection) await act(selection);
    };
  const unpinRows = onSkills("unpin", async ({ skills }) => (await pins()).unpin(app, skills));

  const commands: Record<string, Handler> = {
    route: async (request) => (await import("./route/picker")).routeSkill(app, request),
    showReport: async (agent) => (await import("./report/panel")).showReport(app, agent),
    showListing: async (agent) => (await textTab()).showListing(app, agent),
    showStatus: async () => (await textTab()).showStatus(app),
    chooseAgent: () => chooseAgent(app),
    refresh() {
      app.library.retryModel();
      return app.model.refresh();
    },
    rebuildIndex: () => app.indexing.rebuild().then(app.model.refresh),
    checkAll: () => diagnostics.checkAll(),
    removeBom: (uri) => uri instanceof vscode.Uri && diagnostics.removeBom(uri),

    groupBy: () => tree.chooseGrouping(),
    sortBy: () => tree.chooseSorting(),
    filter: () => tree.askFilter(),
    clearFilter: () => tree.setFilter(""),

    open: onSkills("open", async ({ skills: [skill] }) => skill && (await actions()).openSkill(skill.path)),
    copyPath: onSkills("open", async ({ skills }) => (await actions()).copyPaths(skills)),
    pin: onSkills("pin", async ({ skills }) => (await pins()).pin(app, skills)),
    unpin: async (...rows) => (rows[0] ? unpinRows(...rows) : (await pins()).chooseUnpins(app)),
    suggestPins: async () => (await pins()).suggestPins(app),

    park: onSkills("park", async (selection) => (await parking()).park(app, selection)),
    hide: onSkills("hide", async (selection) => (await parking()).hide(app, selection)),
    unpark: onSkills("unpark", async (selection) => (await parking()).unpark(app, selection)),
    disable: onSkills("disable", async (selection) => (await parking()).disable(app, selection)),
    enable: onSkills("enable", async (selection) => (await parking()).unpark(app, selection)),
    parkToFit: async () => (await parking()).parkToFit(app),
    parkUnused: async () => (await parking()).parkUnused(app),
    parkPlugin: async () => (await parking()).parkPlugin(app),
    unparkPlugin: async () => (await parking()).unparkPlugin(app),
    parkMatching: async () => (await parking()).parkMatching(app),
    followAgent: async () => (await parking()).followAgent(app),
    applySetup: plan({ action: "apply" }),
    openSetup: async () => (await connections()).openSetup(app),
    unparkAll: plan({ action: "unpark", all: true }),
    connect: async () => (await connections()).connect(app),
    disconnect: async () => (await connections()).disconnect(app),
    repair: async () => (await connections()).repair(app),
    applyPlan: async () => (await plans()).applyPlanInTab(app),
    undo: plan({ action: "undo" }),
    installCli: plan({ action: "install-command" }),

    addFolder: async () => (await folders()).addFolder(app),
    removeFolder: async () => (await folders()).removeFolder(app),
    addSource: async () => (await folders()).addSource(app),
    removeSource: async () => (await folders()).removeSource(app),
    updateSources: async () => (await folders()).updateSources(app),
    setUpProvider: async () => (await models()).setUpProvider(app),
    chooseModel: async () => (await models()).chooseModel(app),
    openConfig: () => openConfig(app),
    showLog: () => log().show(),
    getStarted: () => openWalkthrough(app),
  };

  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`skillRouter.${name}`, async (...args) => {
        try {
          await run(...args);
        } catch (error) {
          showError(error);
        }
      }),
    ),
  );
}
