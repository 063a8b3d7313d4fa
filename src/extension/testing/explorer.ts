import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { groupBy } from "../../base/collections";
import { messageOf } from "../../base/errors";
import { isInside } from "../../base/host";
import { realPathOf } from "../../base/read-file";
import { oneLine } from "../../base/text";
import type { CaseResult, FileMessage, FolderCases, SkillCase } from "../../library/triggers";
import type { App } from "../app";
import { showError, showErrorOnce } from "../notices";
import { quickPickText } from "../plain-text";
import { serial } from "../serial";

/** What a row without children stands for. */
interface Leaf {
  folder: string;
  source: SkillCase | FileMessage;
}

/** Shows trigger cases in the Test Explorer: a row for each file of cases, and below it a row for each case. */
export class TriggerExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("skillRouter.triggers", "Skill triggers");
  private readonly leaves = new WeakMap<vscode.TestItem, Leaf>();
  private readonly discover = serial(async () => this.show(await this.app.library.call("findFolderCases")));
  private readonly saved = new Set<string>();
  private readonly runSaved = serial(() => this.runAffected());
  private readonly profile: vscode.TestRunProfile;
  private readonly subscriptions: vscode.Disposable;
  /** A search of the whole workspace waits until the Test Explorer is opened, or a skill is saved. */
  private isInUse = false;

  constructor(private readonly app: App) {
    const { controller } = this;
    const start = () => {
      this.isInUse = true;
      return this.discover().catch(showError);
    };
    controller.resolveHandler = start;
    controller.refreshHandler = start;
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      this.run(request, token).catch(showError);
    this.profile = controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true);
    const rediscover = () => this.isInUse && this.discover().catch(showErrorOnce);
    const watcher = vscode.workspace.createFileSystemWatcher("**/evals/**");
    this.subscriptions = vscode.Disposable.from(
      controller,
      watcher,
      watcher.onDidCreate(rediscover),
      watcher.onDidChange(rediscover),
      watcher.onDidDelete(rediscover),
      app.model.onScan(rediscover),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        if (uri.scheme !== "file" || !/\/(SKILL\.md|evals\/.*\.json)$/.test(uri.path)) return;
        this.isInUse = true;
        this.saved.add(realPathOf(uri.fsPath));
        this.runSaved().catch(showErrorOnce);
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private show(folders: readonly FolderCases[]): void {
    const files = folders.flatMap(({ folder, cases, errors }) =>
      [...groupBy([...cases, ...errors], ({ file }) => [file])].map(([file, sources]) => {
        const uri = vscode.Uri.file(file);
        const skill = sources.find((source) => "skill" in source)?.skill ?? basename(dirname(dirname(file)));
        const item = this.controller.createTestItem(file, quickPickText(skill), uri);
        item.description = quickPickText(basename(file));
        const repeats = new Map<string, number>();
        item.children.replace(
          sources.map((source) => {
            const isCase = "query" in source;
            const label = isCase ? source.query : source.message;
            // An id that holds no line number keeps its last result when lines are added above it.
            repeats.set(label, (repeats.get(label) ?? 0) + 1);
            const id = JSON.stringify([label, repeats.get(label)]);
            const leaf = this.controller.createTestItem(id, quickPickText(label), uri);
            if (isCase && !source.shouldTrigger) leaf.description = "should not trigger";
            leaf.range = new vscode.Range(source.line - 1, source.column - 1, source.line - 1, source.column - 1);
            this.leaves.set(leaf, { folder, source });
            return leaf;
          }),
        );
        return item;
      }),
    );
    this.controller.items.replace(files);
  }

  /** A saved file of cases runs itself. A saved skill is a rival of all the others in its folder, so they all run. */
  private async runAffected(): Promise<void> {
    const saved = [...this.saved];
    this.saved.clear();
    await this.discover();
    const include = childrenOf(this.controller.items).filter((item) => {
      const folder = childrenOf(item.children).map((leaf) => this.leaves.get(leaf)?.folder)[0] ?? "";
      return saved.some((path) =>
        basename(path) === "SKILL.md"
          ? isInside(realPathOf(folder), path) || isInside(dirname(path), realPathOf(item.id))
          : path === realPathOf(item.id),
      );
    });
    if (include.length > 0)
      await this.report(new vscode.TestRunRequest(include, [], this.profile, false, true), include);
  }

  /** The rows are read again first, because the request may hold rows from before the last edit. */
  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    await this.discover();
    const { items } = this.controller;
    const current = ({ id, parent }: vscode.TestItem) =>
      (parent ? items.get(parent.id)?.children : items)?.get(id) ?? [];
    const excluded = new Set(request.exclude?.flatMap(current).flatMap(leavesOf));
    const included = (request.include?.flatMap(current) ?? childrenOf(items)).flatMap(leavesOf);
    await this.report(
      request,
      included.filter((leaf) => !excluded.has(leaf)),
      token,
    );
  }

  private async report(
    request: vscode.TestRunRequest,
    items: readonly vscode.TestItem[],
    token?: vscode.CancellationToken,
  ): Promise<void> {
    const run = this.controller.createTestRun(request);
    const chosen = items.flatMap(leavesOf).flatMap((item) => {
      const leaf = this.leaves.get(item);
      return leaf ? { item, ...leaf } : [];
    });
    for (const [folder, leaves] of groupBy(chosen, (leaf) => [leaf.folder])) {
      if (token?.isCancellationRequested || run.token.isCancellationRequested) break;
      for (const { item } of leaves) run.started(item);
      try {
        const files = [...new Set(leaves.map(({ source }) => source.file))];
        const { results } = await this.app.library.call("runTriggerCases", folder, files);
        const byPlace = new Map(results.map((result) => [placeKey(result), result]));
        for (const { item, source } of leaves) {
          if ("message" in source) run.errored(item, messageAt(item, source.message));
          else record(run, item, byPlace.get(placeKey(source)));
        }
      } catch (error) {
        for (const { item } of leaves) run.errored(item, messageAt(item, messageOf(error)));
      }
    }
    run.end();
  }
}

function record(run: vscode.TestRun, item: vscode.TestItem, result: CaseResult | undefined): void {
  if (!result) run.skipped(item);
  else if (result.passed) run.passed(item);
  else run.failed(item, messageAt(item, result.explanation.map(oneLine).join("\n")));
}

/** A message that is a string is shown as plain text. */
function messageAt({ uri, range }: vscode.TestItem, text: string): vscode.TestMessage {
  const message = new vscode.TestMessage(text);
  if (uri && range) message.location = new vscode.Location(uri, range);
  return message;
}

function placeKey({ file, line, column }: SkillCase): string {
  return `${file}:${line}:${column}`;
}

function leavesOf(item: vscode.TestItem): vscode.TestItem[] {
  return item.children.size > 0 ? childrenOf(item.children) : [item];
}

function childrenOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}
