import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import type { Answer } from "../../library/routing";
import type { App } from "../app";
import type { SkillInfo } from "../child/overview";
import { showError } from "../notices";
import { pin, unpin } from "../pins";
import { shortLine } from "../plain-text";
import { serial } from "../serial";
import { store, stored } from "../settings";
import { copyPaths, openSkill, putInChat } from "../skill-actions";
import { answerRows, message, type Row, type RowButton, startRows, withUnmatchableLabel } from "./rows";

const TITLE = "Route skill";
const TOP = 10;
const REMEMBERED = 20;
/** Of a longer selection, the input box shows and ranks only the start. The chat still gets all of it. */
const INPUT_LIMIT = 2000;
/** While the model takes longer than this, as when it loads or runs on WASM, keyword rows come first. */
const SLOW_MODEL_MS = 150;

/** `request` lets a keybinding or another extension fill the input. */
export function routeSkill(app: App, request?: unknown): void {
  const editor = vscode.window.activeTextEditor;
  new Picker(app, typeof request === "string" ? request : (editor?.document.getText(editor.selection) ?? ""));
}

class Picker {
  private readonly pick = vscode.window.createQuickPick<Row>();
  private readonly keepsOrder = keepOrder(this.pick);
  private readonly rank = serial(() => this.rankLatest());
  private shown?: { value: string; answer?: Answer };
  private modelIsSlow = true;
  private closed = false;

  constructor(
    private readonly app: App,
    private readonly selection: string,
  ) {
    const { pick } = this;
    pick.title = TITLE;
    pick.placeholder = "Describe a task, in any language";
    pick.value = shortLine(selection, INPUT_LIMIT);
    const subscriptions = vscode.Disposable.from(
      pick.onDidChangeValue(() => this.rank()),
      pick.onDidAccept(() => this.accept().catch(showError)),
      pick.onDidTriggerButton(() => this.askProvider().catch(showError)),
      pick.onDidTriggerItemButton(({ item: { skill }, button }) => {
        if (skill) this.act((button as RowButton).action, skill).catch(showError);
      }),
      app.model.onChange(() => this.update()),
      app.indexing.onFinish(() => this.update()),
      pick.onDidHide(() => {
        this.closed = true;
        subscriptions.dispose();
        pick.dispose();
      }),
    );
    pick.show();
    this.start().catch(showError);
  }

  private async start(): Promise<void> {
    const { library } = this.app;
    const refreshed = library.call("refreshSessions");
    if (this.pick.value !== "") await refreshed;
    await this.rank();
    await refreshed;
    // The model loads while the user thinks of the first word.
    if (this.pick.value === "") await this.timed("skill").catch(() => {});
  }

  /**
   * The skills have changed while the picker is open. A provider is not asked again unless the user says so, so its
   * answer is only redrawn.
   */
  private update(): void {
    if (this.shown?.answer?.provider === "api") this.show(this.shown.value, this.shown.answer);
    else void this.rank();
  }

  /** Only one request is in flight, so the keystrokes that come meanwhile are ranked as one. */
  private async rankLatest(): Promise<void> {
    const { value } = this.pick;
    if (this.closed) return;
    if (value.trim() === "") return this.show(value);
    if (this.modelIsSlow) this.pick.busy = true;
    try {
      if (this.modelIsSlow && this.shown?.value !== value) {
        this.show(value, await this.app.library.call("routeKeystroke", value, { top: TOP, keywords: true }), true);
      }
      if (this.isCurrent(value)) this.show(value, await this.timed(value));
    } catch (error) {
      if (this.isCurrent(value)) this.setRows([message(messageOf(error))], false);
    }
  }

  private async timed(request: string): Promise<Answer> {
    const started = performance.now();
    const answer = await this.app.library.call("routeKeystroke", request, { top: TOP });
    this.modelIsSlow = performance.now() - started > SLOW_MODEL_MS;
    return answer;
  }

  private async askProvider(): Promise<void> {
    const { value } = this.pick;
    if (value.trim() === "") return;
    await this.rank();
    this.pick.busy = true;
    this.show(value, await this.app.library.call("route", value, { provider: "api" }));
  }

  private isCurrent(value: string): boolean {
    return !this.closed && value === this.pick.value;
  }

  private show(value: string, answer?: Answer, moreToCome = false): void {
    if (!this.isCurrent(value)) return;
    const { pick } = this;
    const { model, context } = this.app;
    // A redraw, as after a pin, leaves the user on the row that they had moved to.
    const moved = this.shown?.value === value && pick.activeItems[0] !== pick.items[0];
    const active = moved ? pick.activeItems[0]?.skill?.realPath : undefined;
    this.shown = { value, answer };
    const rows = answer ? answerRows(answer, model) : startRows(model, stored(context, "recent"));
    // Keywords finding nothing does not mean that nothing matches.
    if (moreToCome && !rows[0]?.skill) return;
    this.drawTitleBar(answer);
    this.setRows([...rows, ...(answer?.notices ?? []).map(message)], moreToCome, active);
  }

  /** Each assignment makes the editor redraw, so only what differs is set. */
  private drawTitleBar(answer: Answer | undefined): void {
    const { pick } = this;
    const { provider } = this.app.model.overview;
    const title = titleFor(answer);
    const tooltip = provider && `Rank with ${provider}`;
    if (pick.title !== title) pick.title = title;
    if (pick.buttons[0]?.tooltip !== tooltip)
      pick.buttons = tooltip ? [{ iconPath: new vscode.ThemeIcon("cloud"), tooltip }] : [];
  }

  private setRows(rows: Row[], busy: boolean, active?: string): void {
    const items = this.keepsOrder ? rows : rows.map(withUnmatchableLabel);
    if (this.pick.busy !== busy) this.pick.busy = busy;
    // Replacing rows closes their tooltip, and can swallow a click.
    if (appearanceOf(items) === appearanceOf(this.pick.items)) return;
    this.pick.items = items;
    const kept = items.filter(({ skill }) => active && skill?.realPath === active);
    this.pick.activeItems = [...kept, ...items].slice(0, 1);
  }

  /** Enter can come before the answer to what was typed. */
  private async accept(): Promise<void> {
    const { pick } = this;
    let chosen = pick.selectedItems[0];
    if (!chosen || this.shown?.value !== pick.value || (pick.busy && chosen === pick.items[0])) {
      await this.rank();
      chosen = pick.items[0];
    }
    if (this.closed || !chosen?.skill) return;
    this.finishWith(chosen.skill);
    await openSkill(chosen.skill.path);
  }

  private async act(action: RowButton["action"], skill: SkillInfo): Promise<void> {
    const { app, pick, selection } = this;
    if (action === "pin" || action === "unpin") return { pin, unpin }[action](app, [skill]);
    const request = pick.value === shortLine(selection, INPUT_LIMIT) ? selection : pick.value;
    this.finishWith(skill);
    if (action === "chat") return putInChat(app, request, skill);
    if (action === "addCase") return (await import("../testing/add-case")).addCase(app, skill, request);
    if (action === "copyPath") return copyPaths([skill]);
    return (await import("../changes/parking"))[action](app, { skills: [skill] });
  }

  private finishWith({ realPath }: SkillInfo): void {
    const { context } = this.app;
    store(context, "recent", [...new Set([realPath, ...stored(context, "recent")])].slice(0, REMEMBERED));
    this.pick.hide();
  }
}

function appearanceOf(rows: readonly Row[]): string {
  return JSON.stringify(rows.map(({ skill, ...appearance }) => [skill?.path, appearance]));
}

function titleFor(answer: Answer | undefined): string {
  if (answer?.provider === "api") return `${TITLE} (ranked by the provider)`;
  return answer && !answer.semantic && answer.notices.length > 0 ? `${TITLE} (keywords only)` : TITLE;
}

/** `alwaysShow` does not stop the editor from sorting. The switch that does is proposed API, so it may be refused. */
function keepOrder(pick: vscode.QuickPick<Row>): boolean {
  try {
    return "sortByLabel" in pick && Reflect.set(pick, "sortByLabel", false);
  } catch {
    return false;
  }
}
