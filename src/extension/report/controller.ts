import * as v from "valibot";
import { messageOf } from "../../base/errors";
import type { DoctorReport, Saving } from "../../library/display";
import { type PageMessage, PageMessageSchema, type PanelMessage } from "./messages";

/** What the page can ask for. Skills are given by real path. An action shows its own plan, and resolves when done. */
export interface ReportActions {
  report(): Promise<DoctorReport>;
  saving(agent: string, paths: string[]): Promise<Saving>;
  park(agent: string, paths: string[]): Promise<void>;
  parkToFit(agent: string): Promise<void>;
  parkUnused(agent: string): Promise<void>;
  parkPlugin(agent: string, plugin: string): Promise<void>;
  unpark(agent: string, paths: string[]): Promise<void>;
  disable(agent: string, paths: string[]): Promise<void>;
  connect(agent: string): Promise<void>;
  /** Makes the agent's files match the set-up again. */
  repair(agent: string): Promise<void>;
  open(path: string): Promise<void>;
  showListing(agent: string): Promise<void>;
  /** Tells the user that one of the above failed. */
  showError(error: unknown): void;
}

const MAX_DESCRIPTION = 300;

/** Answers the messages of one report page. The page may act only on what the last report named. */
export class ReportController {
  private report: DoctorReport | undefined;
  private wantedAgent: string | undefined;
  private reportsAsked = 0;
  private acting = false;

  constructor(
    private readonly actions: ReportActions,
    private readonly post: (message: PanelMessage) => void,
  ) {}

  /** The next report opens on this agent. */
  selectAgent(agent: string | undefined): void {
    this.wantedAgent = agent;
  }

  async sendReport(): Promise<void> {
    const asked = ++this.reportsAsked;
    try {
      const report = await this.actions.report();
      if (asked !== this.reportsAsked) return;
      this.report = report;
      this.post({ type: "report", report: forPage(report), agent: this.wantedAgent });
      this.wantedAgent = undefined;
    } catch (error) {
      if (asked === this.reportsAsked) this.post({ type: "failed", message: messageOf(error) });
    }
  }

  async receive(received: unknown): Promise<void> {
    const { success, output: message } = v.safeParse(PageMessageSchema, received);
    if (!success || !this.namesOnlyKnown(message)) return;
    try {
      if (message.type === "load") await this.sendReport();
      else if (message.type === "open") await this.actions.open(message.path);
      else if (message.type === "listing") await this.actions.showListing(message.agent);
      else if (message.type === "saving") {
        const saving = await this.actions.saving(message.agent, message.paths).catch(() => null);
        this.post({ type: "saving", requestId: message.requestId, saving });
      } else await this.changeOnce(message);
    } catch (error) {
      this.actions.showError(error);
    }
  }

  /** A double click must not put up two plans. */
  private async changeOnce(message: PageMessage): Promise<void> {
    if (this.acting) return;
    this.acting = true;
    try {
      if (message.type === "park") await this.actions.park(message.agent, message.paths);
      else if (message.type === "unpark") await this.actions.unpark(message.agent, message.paths);
      else if (message.type === "disable") await this.actions.disable(message.agent, message.paths);
      else if (message.type === "park-fit") await this.actions.parkToFit(message.agent);
      else if (message.type === "park-unused") await this.actions.parkUnused(message.agent);
      else if (message.type === "park-plugin") await this.actions.parkPlugin(message.agent, message.plugin);
      else if (message.type === "connect") await this.actions.connect(message.agent);
      else if (message.type === "repair") await this.actions.repair(message.agent);
    } finally {
      this.acting = false;
    }
    await this.sendReport();
  }

  private namesOnlyKnown(message: PageMessage): boolean {
    if (message.type === "load") return true;
    const agents = (this.report?.agents ?? []).filter(
      ({ agent }) => message.type === "open" || agent === message.agent,
    );
    const rows = agents.flatMap(({ skills }) => skills);
    if (message.type === "park-plugin") return rows.some(({ plugin }) => plugin === message.plugin);
    const known = new Set(rows.map(({ realPath }) => realPath).filter(Boolean));
    const named = message.type === "open" ? [message.path] : "paths" in message ? message.paths : [];
    return agents.length > 0 && named.every((path) => known.has(path));
  }
}

/** Drops the text that the page never shows, which is most of a large report. */
function forPage(report: DoctorReport): DoctorReport {
  const shorten = (text: string) => (text.length > MAX_DESCRIPTION ? `${text.slice(0, MAX_DESCRIPTION)}…` : text);
  const agents = report.agents.map((agent) => ({
    ...agent,
    listing: { ...agent.listing, text: "" },
    skills: agent.skills.map((row) => ({ ...row, description: shorten(row.description) })),
  }));
  return { ...report, agents };
}

/** Returns the page's shell. It holds no skill text, and may load only our script and stylesheet. */
export function pageHtml(cspSource: string, uriOf: (file: string) => string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skill Report</title>
<link rel="stylesheet" href="${uriOf("report.css")}">
</head>
<body><script src="${uriOf("report.js")}"></script></body>
</html>`;
}
