import * as vscode from "vscode";
import type { PlanRequest } from "../parking/plan";
import type { App } from "./app";
import type { SkillInfo } from "./child/overview";
import { log, showError } from "./notices";
import type { Selection } from "./parking";
import type { SkillDiagnostics } from "./skill-file/diagnostics";
import type { Ability } from "./skill-state";
import { chooseAgent } from "./status-bar";
import type { SkillTree } from "./tree/view";

type Handler = (...args: unknown[]) => unknown;

// A command's code loads when it first runs, which keeps activation short.
const actions = () => import("./skill-actions");
const parking = () => import("./parking");
const folders = () => import("./setup/folders");
const provider = () => import("./setup/provider");

export function registerCommands(app: App, tree: SkillTree, diagnostics: SkillDiagnostics): vscode.Disposable {
  const plan = (request: PlanRequest) => async () => (await import("./plans")).propose(app, request);
  const onSkills =
    (ability: Ability, act: (selection: Selection<SkillInfo>) => Promise<unknown>): Handler =>
    async (...args) => {
      const selection = await (await import("./selection")).selectedSkills(app, ability, args);
      if (selection) await act(selection);
    };

  const commands: Record<string, Handler> = {
    route: async (request) => (await import("./route/picker")).routeSkill(app, request),
    showReport: async (agent) => (await import("./report/show-report")).showReport(app, agent),
    chooseAgent: () => chooseAgent(app),
    refresh() {
      app.library.retryModel();
      return app.model.refresh();
    },
    rebuildIndex: () => app.indexing.run({ force: true }).then(app.model.refresh),
    checkAll: () => diagnostics.checkAll(),
    removeBom: (uri) => uri instanceof vscode.Uri && diagnostics.removeBom(uri),

    groupBy: () => tree.chooseGrouping(),
    sortBy: () => tree.chooseSorting(),
    filter: () => tree.askFilter(),
    clearFilter: () => tree.setFilter(""),

    // As in the Explorer, the focus stays in the tree, so that a selection can grow.
    open: onSkills(
      "open",
      async ({ skills: [skill] }) => skill && (await actions()).openSkill(skill.path, { preserveFocus: true }),
    ),
    copyPath: onSkills("open", async ({ skills }) => (await actions()).copyPaths(skills)),
    pin: onSkills("pin", async ({ skills }) => (await actions()).pin(app, skills)),
    unpin: onSkills("unpin", async ({ skills }) => (await actions()).unpin(app, skills)),
    suggestPins: async () => (await actions()).suggestPins(app),

    park: onSkills("park", async (selection) => (await parking()).park(app, selection)),
    unpark: onSkills("unpark", async (selection) => (await parking()).unpark(app, selection)),
    disable: onSkills("disable", async (selection) => (await parking()).disable(app, selection)),
    enable: onSkills("enable", async (selection) => (await parking()).unpark(app, selection)),
    parkUnused: async () => (await parking()).parkUnused(app),
    parkPlugin: async () => (await parking()).parkPlugin(app),
    unparkAll: plan({ action: "unpark", all: true }),
    connect: async () => (await parking()).connect(app),
    disconnect: async () => (await parking()).disconnect(app),
    repair: async (origin) => (await parking()).repair(app, origin),
    undo: plan({ action: "undo" }),
    installCli: plan({ action: "install-command" }),

    addFolder: async () => (await folders()).addFolder(app),
    removeFolder: async () => (await folders()).removeFolder(app),
    addSource: async () => (await folders()).addSource(app),
    removeSource: async () => (await folders()).removeSource(app),
    updateSources: async () => (await folders()).updateSources(app),
    setUpProvider: async () => (await provider()).setUpProvider(app),
    chooseModel: async () => (await provider()).chooseModel(app),
    openConfig: async () => (await import("./setup/config-file")).openConfig(app),
    showLog: () => log().show(),
    getStarted: async () => (await import("./setup/walkthrough")).openWalkthrough(app),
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
