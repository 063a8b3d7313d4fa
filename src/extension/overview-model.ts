import * as vscode from "vscode";
import type { AgentInfo, Overview, SkillInfo } from "./child/overview";
import type { LibraryClient } from "./library-client";
import { showErrorOnce, warnOnce } from "./notices";
import { Poller } from "./poller";
import type { Projects } from "./projects";
import { serial } from "./serial";
import { onSettingChange, setContext, setting } from "./settings";

const FILES_POLL_MS = 1000;
/** A working agent writes to its history all the time, and each change costs a new overview. */
const HISTORY_POLL_MS = 10_000;
/** How many times longer both waits are while the window is in the background. */
const BACKGROUND_SLOWDOWN = 5;
/** Times such as "5 minutes ago" grow old with no change on disk, so a return to the window redraws them. */
const FOCUS_REFRESH_MS = 30_000;

/** The latest overview, kept in step with the disk. Every view draws from it. */
export class OverviewModel {
  overview: Overview = { skills: [], agents: [], pins: [], warnings: [] };
  /** At the stage `skills`, the skills are known, but not yet their costs and uses. */
  stage: "starting" | "skills" | "complete" = "starting";
  /** In a workspace of several folders, the name of the one that the overview describes. */
  projectName?: string;
  private byPath = new Map<string, SkillInfo>();
  private endFirstScan?: () => void;
  private stamp?: string;
  private loading?: Promise<void>;
  private refreshedAt = Date.now();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly scanned = new vscode.EventEmitter<void>();
  private readonly filesPoller = this.poll("filesStamp", FILES_POLL_MS);
  private readonly pollers = [this.filesPoller, this.poll("historyStamp", HISTORY_POLL_MS)];
  private readonly subscriptions: vscode.Disposable;

  /** This settles once the first scan for skills has ended, even if it failed. */
  readonly skillsKnown = new Promise<void>((resolve) => {
    this.endFirstScan = resolve;
  });
  /** Fires when something that the views show has changed. */
  readonly onChange = this.changed.event;
  /** Fires after every scan of the skills, because a skill's text can change while its row does not. */
  readonly onScan = this.scanned.event;
  /** This never rejects. A failure is shown, and the last overview stays. */
  readonly refresh = serial(() => {
    this.loading = this.load().catch(showErrorOnce).finally(this.endFirstScan);
    return this.loading;
  });

  constructor(
    private readonly library: LibraryClient,
    private readonly projects: Projects,
  ) {
    this.subscriptions = vscode.Disposable.from(
      ...this.pollers,
      this.changed,
      this.scanned,
      onSettingChange("agent", () => this.changed.fire()),
      projects.onChange(this.refresh),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused) void (Date.now() - this.refreshedAt > FOCUS_REFRESH_MS ? this.refresh() : this.refreshIfChanged());
      }),
    );
  }

  /** The agent that the views describe. */
  get agent(): AgentInfo | undefined {
    const { agents } = this.overview;
    const chosen = setting("agent");
    return agents.find(({ agent }) => agent === chosen) ?? agents[0];
  }

  skillAt(realPath: string): SkillInfo | undefined {
    return this.byPath.get(realPath);
  }

  /** Waits for a whole and current overview, because a command may run before the first one, or right after a change. */
  async complete(): Promise<Overview> {
    await (this.stage === "complete" ? this.filesPoller.pollNow() : this.refresh());
    await this.loading;
    return this.overview;
  }

  /** Does not wait for the next poll. */
  async refreshIfChanged(): Promise<void> {
    await Promise.all(this.pollers.map((poller) => poller.pollNow()));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private poll(stamp: "filesStamp" | "historyStamp", everyMs: number): Poller {
    return new Poller({
      readStamp: () => this.library.call(stamp),
      onChange: () => this.refresh(),
      minWaitMs: () => everyMs * (vscode.window.state.focused ? 1 : BACKGROUND_SLOWDOWN),
    });
  }

  private async load(): Promise<void> {
    this.refreshedAt = Date.now();
    for (const poller of this.pollers) await poller.markSeen();
    await this.library.call("refreshSessions");
    if (this.stage !== "complete") this.publish(await this.library.call("skillsOverview"), "skills");
    this.scanned.fire();
    const projectName = this.projects.activeName();
    const update = await this.library.call("overviewSince", projectName === this.projectName ? this.stamp : undefined);
    if (!update) return;
    this.stamp = update.stamp;
    this.projectName = projectName;
    this.publish(update.overview, "complete");
  }

  private publish(overview: Overview, stage: OverviewModel["stage"]): void {
    this.overview = overview;
    this.stage = stage;
    this.byPath = new Map(overview.skills.map((skill) => [skill.realPath, skill]));
    setContext("noSkills", overview.skills.length === 0);
    setContext(
      "connected",
      overview.agents.some(({ hook }) => hook.connected),
    );
    const buttons = { "Open config.json": () => vscode.commands.executeCommand("skillRouter.openConfig") };
    for (const warning of overview.warnings) warnOnce(warning, buttons);
    this.changed.fire();
    this.endFirstScan?.();
  }
}
