import * as vscode from "vscode";
import { count } from "../../base/text";
import type { App } from "../app";
import { shortLine } from "../plain-text";
import { setContext, store, stored } from "../settings";
import { arrange, type Grouping, type GroupNode, LONG_GROUP, type Sorting, type TreeNode } from "./groups";
import { groupItem, skillItem, skillTooltip } from "./items";

export class SkillTree implements vscode.TreeDataProvider<TreeNode> {
  private filter = "";
  /** The groups are worked out only when the view asks, so a hidden tree costs nothing. */
  private groups?: GroupNode[];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<TreeNode>;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly app: App) {
    this.view = vscode.window.createTreeView("skillRouter.skills", { treeDataProvider: this, canSelectMany: true });
    this.subscription = app.model.onChange(() => this.redraw());
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) return node.kind === "group" ? node.children : [];
    const { model } = this.app;
    // The view shows its own progress bar meanwhile.
    if (model.stage === "starting") await model.skillsKnown;
    return this.arranged();
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { context, model } = this.app;
    if (node.kind === "skill") return skillItem(node, model.overview.agents, stored(context, "sorting"));
    return groupItem(node, node.children.length <= LONG_GROUP || node === this.arranged().at(-1));
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    if (node.kind === "skill") item.tooltip = skillTooltip(node.skill, this.app.model.overview.agents);
    return item;
  }

  chooseGrouping(): Promise<void> {
    const labels: Record<Grouping, string> = { source: "Source", agent: "Agent", state: "State" };
    return this.choose("grouping", "Group skills by", labels);
  }

  chooseSorting(): Promise<void> {
    const labels: Record<Sorting, string> = { name: "Name", cost: "Cost", uses: "Uses" };
    return this.choose("sorting", "Sort skills by", labels);
  }

  /** Filters as the user types. The filter stays when the box closes, so that a row can be clicked straight away. */
  async askFilter(): Promise<void> {
    await vscode.commands.executeCommand("skillRouter.skills.focus");
    const box = vscode.window.createInputBox();
    box.title = "Filter skills";
    box.placeholder = "Words from a name, folder or description, or a state such as cut, parked or pinned";
    box.value = this.filter;
    box.onDidChangeValue((value) => this.setFilter(value));
    box.onDidAccept(() => box.hide());
    box.onDidHide(() => box.dispose());
    box.show();
  }

  setFilter(filter: string): void {
    this.filter = filter.trim();
    setContext("filtered", this.filter !== "");
    this.redraw();
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.view, this.changed).dispose();
  }

  private arranged(): GroupNode[] {
    const { context, model } = this.app;
    this.groups ??= arrange(model.overview, {
      grouping: stored(context, "grouping"),
      sorting: stored(context, "sorting"),
      filter: this.filter,
      agent: model.agent?.agent,
    });
    return this.groups;
  }

  private redraw(): void {
    const { context, model } = this.app;
    this.groups = undefined;
    const agent = stored(context, "grouping") !== "agent" && model.agent?.title;
    this.view.description = [agent, model.projectName].filter(Boolean).join(" · ");
    this.view.message = this.filter === "" ? undefined : this.filterMessage();
    this.changed.fire();
  }

  private filterMessage(): string {
    const { size } = new Set(this.arranged().flatMap(({ children }) => children.map(({ skill }) => skill)));
    return `${size === 0 ? "No skills" : count(size, "skill")} with “${shortLine(this.filter, 60)}”`;
  }

  private async choose(key: "grouping" | "sorting", title: string, labels: Record<string, string>): Promise<void> {
    const current = stored(this.app.context, key);
    const items = Object.entries(labels).map(([value, label]) => {
      return { label, description: value === current ? "current" : "", value: value as Grouping | Sorting };
    });
    const choice = await vscode.window.showQuickPick(items, { title });
    if (!choice) return;
    store(this.app.context, key, choice.value);
    this.redraw();
  }
}
