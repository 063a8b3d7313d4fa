import * as vscode from "vscode";
import type { AgentInfo, Overview, SkillInfo } from "./child/overview";
import type { LibraryClient } from "./library-client";
import { showErrorOnce, warnOnce } from "./notices";
import { serial } from "./serial";
import { onSettingChange, setContext, setting } from "./settings";
import { Watchers } from "./watchers";

/** Uses change with no event that we watch, so coming back to the window looks again, at most this often. */
const FOCUS_REFRESH_MS = 30_000;

/** The latest overview, kept in step with the disk. Every view draws from it. */
export class Model {
  overview: Overview = { skills: [], agents: [], warnings: [] };
  /** `skills`: they are known, but not yet their costs and uses. */
  stage: "starting" | "skills" | "complete" = "starting";
  private byPath = new Map<string, SkillInfo>();
  private endFirstLook?: () => void;
  private stamp?: string;
  private refreshedAt = Date.now();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly watchers = new Watchers(() => this.refresh());
  private readonly subscriptions = vscode.Disposable.from(
    this.watchers,
    this.changed,
    onSettingChange("agent", () => this.changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && Date.now() - this.refreshedAt > FOCUS_REFRESH_MS) void this.refresh();
    }),
  );

  /** Settles once the first look for skills has ended, well or badly. */
  readonly skillsKnown = new Promise<void>((resolve) => {
    this.endFirstLook = resolve;
  });
  readonly onChange = this.changed.event;
  /** Never fails: a failure is shown, and the last overview stands. */
  readonly refresh = serial(() => this.load().catch(showErrorOnce).finally(this.endFirstLook));

  constructor(
    private readonly library: LibraryClient,
    private readonly onSkillsRead: () => void,
  ) {}

  /** The agent that the views describe. */
  get agent(): AgentInfo | undefined {
    const { agents } = this.overview;
    const chosen = setting("agent");
    return agents.find(({ agent }) => agent === chosen) ?? agents[0];
  }

  skillAt(realPath: string): SkillInfo | undefined {
    return this.byPath.get(realPath);
  }

  /** For a command that may come before the first overview. */
  async complete(): Promise<Overview> {
    if (this.stage !== "complete") await this.refresh();
    return this.overview;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async load(): Promise<void> {
    this.refreshedAt = Date.now();
    this.watchers.watch(await this.library.call("pathsToWatch"));
    await this.library.call("refreshSessions");
    if (this.stage !== "complete") this.publish(await this.library.call("skillsOverview"), "skills");
    this.onSkillsRead();
    const news = await this.library.call("overviewSince", this.stamp);
    if (!news) return;
    this.stamp = news.stamp;
    this.publish(news.overview, "complete");
  }

  private publish(overview: Overview, stage: Model["stage"]): void {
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
    this.endFirstLook?.();
  }
}
