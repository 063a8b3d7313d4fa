import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import type { OverviewModel } from "../overview-model";
import { onSettingChange, setting } from "../settings";
import { agentTitle, cost, stateOf, usage } from "../skill-state";
import { SKILL_FILES } from "./diagnostics";

/** More agents would run off the line. The report has the rest. */
const MAX_AGENTS = 3;

/** Shows above a `SKILL.md` what it costs each agent on every turn, and how often each has used it. */
export function registerCodeLens(model: OverviewModel): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    model.onChange(() => changed.fire()),
    onSettingChange("codeLens", () => changed.fire()),
    vscode.languages.registerCodeLensProvider(SKILL_FILES, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document) => (setting("codeLens") ? lensesFor(model, document.uri.fsPath) : []),
    }),
  );
}

async function lensesFor(model: OverviewModel, path: string): Promise<vscode.CodeLens[]> {
  const skill = model.skillAt(path) ?? model.skillAt(await realpath(path).catch(() => path));
  const { agents } = model.overview;
  const shown = model.agent?.agent;
  if (!skill) return [];
  return skill.inAgents
    .toSorted((a, b) => Number(b.agent === shown) - Number(a.agent === shown))
    .slice(0, MAX_AGENTS)
    .map((inAgent) => {
      const state = stateOf(skill, inAgent);
      const facts = [state !== "full" && state, `${cost(inAgent, agents)} a turn`, usage(inAgent, agents, Date.now())];
      const title = `${agentTitle(inAgent.agent, agents)}: ${facts.filter(Boolean).join(" · ")}`;
      const command = { title, command: "skillRouter.showReport", arguments: [inAgent.agent] };
      return new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command);
    });
}
