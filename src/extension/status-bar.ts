import * as vscode from "vscode";
import { count, figure } from "../base/text";
import { cutting } from "../library/display";
import type { App } from "./app";
import type { AgentInfo, Overview } from "./child/overview";
import type { Model } from "./model";
import { withoutMarkdown } from "./plain-text";
import { changeSetting } from "./settings";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");

export function createStatusBar(model: Model): vscode.Disposable {
  const listing = vscode.window.createStatusBarItem("listing", vscode.StatusBarAlignment.Right, 101);
  listing.name = "Skill Router: listing";
  listing.command = "skillRouter.showReport";
  const stranded = vscode.window.createStatusBarItem("stranded", vscode.StatusBarAlignment.Right, 102);
  stranded.name = "Skill Router: repair";
  stranded.backgroundColor = WARNING;
  return vscode.Disposable.from(
    listing,
    stranded,
    model.onChange(() => {
      drawListing(listing, model);
      drawStranded(stranded, model.overview.stranded);
    }),
  );
}

export async function chooseAgent({ model }: App): Promise<void> {
  const { agents } = await model.complete();
  const choice = await vscode.window.showQuickPick(
    [
      { label: "Most recently used", description: agents[0]?.title, id: "auto" },
      ...agents.map((info) => ({ label: info.title, description: `${againstBudget(info)} tokens`, id: info.agent })),
    ],
    { title: "Whose listing should the status bar and the tree show?" },
  );
  if (choice) await changeSetting("agent", choice.id);
}

function drawListing(item: vscode.StatusBarItem, { agent, overview, stage }: Model): void {
  if (agent) {
    const lost = agent.listing.descriptionsCut + agent.listing.leftOut;
    item.text = `$(library) ${agent.title}: ${againstBudget(agent)} tokens${lost > 0 ? `, ${figure(lost)} cut` : ""}`;
    item.backgroundColor = lost > 0 ? WARNING : undefined;
    item.tooltip = everyAgent(overview.agents);
  } else {
    item.text = `$(library) ${count(overview.skills.length, "skill")}`;
    item.backgroundColor = undefined;
    item.tooltip = stage === "complete" ? "No agent was found on this machine." : "Reading the agents' histories…";
  }
  item.show();
}

/** The tooltip is the plan's preview, so a click can apply it at once. */
function drawStranded(item: vscode.StatusBarItem, stranded: Overview["stranded"]): void {
  if (!stranded) {
    item.hide();
    return;
  }
  const reasons = stranded.reasons.map((reason) => withoutMarkdown(reason, 600));
  const tooltip = new vscode.MarkdownString(reasons.join("\n\n"));
  if (stranded.repair) tooltip.appendMarkdown("\n\nClick to apply:").appendCodeblock(stranded.repair.text, "text");
  item.text = stranded.repair ? "$(tools) Repair parked skills" : "$(warning) Parked skills need you";
  item.tooltip = tooltip;
  item.command = { title: "Repair", command: "skillRouter.repair", arguments: ["previewed"] };
  item.show();
}

function againstBudget({ listing: { tokens, budgetTokens, estimated } }: AgentInfo): string {
  return (estimated ? "~" : "") + figure(tokens) + (budgetTokens === null ? "" : ` / ${figure(budgetTokens)}`);
}

function everyAgent(agents: readonly AgentInfo[]): vscode.MarkdownString {
  const rows = agents.map((info) => {
    const { listing } = info;
    const loss = cutting(listing);
    const fit = loss ? `$(warning) ${loss}` : listing.budgetTokens === null ? "no budget" : "fits";
    const cells = [info.title, againstBudget(info).replace("~", "\\~"), fit + (listing.estimated ? " (estimate)" : "")];
    return `| ${cells.join(" &emsp;| ")} |`;
  });
  const lines = [
    "**Skill listings, sent with every request**",
    "",
    "| Agent | Tokens / budget &emsp;| |",
    "|:--|:--|:--|",
    ...rows,
    "",
    "[Show report](command:skillRouter.showReport) · [Show a listing](command:skillRouter.showListing) · [Choose agent](command:skillRouter.chooseAgent)",
  ];
  const tooltip = new vscode.MarkdownString(lines.join("\n"), true);
  tooltip.isTrusted = {
    enabledCommands: ["skillRouter.showReport", "skillRouter.showListing", "skillRouter.chooseAgent"],
  };
  return tooltip;
}
