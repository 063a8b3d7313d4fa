import type * as vscode from "vscode";
import type { DoctorReport, Saving } from "../../doctor/report";

/** What the page can ask for. Skills are given by real path. An action shows its own plan, and resolves when done. */
export interface ReportActions {
  report(): Promise<DoctorReport>;
  saving(agent: string, paths: string[]): Promise<Saving>;
  park(agent: string, paths: string[]): Promise<void>;
  parkUnused(agent: string): Promise<void>;
  parkPlugin(agent: string, plugin: string): Promise<void>;
  unpark(agent: string, paths: string[]): Promise<void>;
  /** Mends the agent's drift. */
  repair(agent: string): Promise<void>;
  open(path: string): Promise<void>;
  /** Tells the user that one of the above failed. */
  showError(error: unknown): void;
}

export interface ReportPanel extends vscode.Disposable {
  /** Opens the one report tab, or brings it forward, on this agent's page. */
  show(agent?: string): void;
  /** Fetches the report again, if the tab is open. */
  refresh(): void;
}

export function createReportPanel(_extensionUri: vscode.Uri, _actions: ReportActions): ReportPanel {
  return { show() {}, refresh() {}, dispose() {} };
}
