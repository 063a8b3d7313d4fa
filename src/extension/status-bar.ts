import * as vscode from "vscode";
import { count, formatNumber } from "../base/text";
import { describeCuts } from "../library/display";
import type { App } from "./app";
import type { AgentInfo, Overview } from "./child/overview";
import type { OverviewModel } from "./overview-model";
import { escapeMarkdown, quickPickText, shortLine } from "./plain-text";
import { changeSetting } from "./settings";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");
const MAX_REASONS = 4;

export function createStatusBar(model: OverviewModel): vscode.Disposable {
  const listing = vscode.window.createStatusBarItem("listing", vscode.StatusBarAlignment.Right, 101);
  listing.name = "Skill Router: listing";
  listing.command = "skillRouter.showReport";
  const repair = vscode.window.createStatusBarItem("repair", vscode.StatusBarAlignment.Right, 102);
  repair.name = "Skill Router: repair";
  repair.backgroundColor = WARNING;
  return vscode.Disposable.from(
    listing,
    repair,
    model.onChange(() => {
      drawListing(listing, model);
      drawRepair(repair, model.overview.drift);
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

function drawListing(item: vscode.StatusBarItem, { agent, overview, stage, projectName }: OverviewModel): void {
  if (agent) {
    const place = projectName ? ` in ${quickPickText(shortLine(projectName, 24))}` : "";
    const lost = agent.listing.descriptionsCut + agent.listing.leftOut;
    item.text = `$(library) ${agent.title}${place}: ${againstBudget(agent)} tokens${lost > 0 ? `, ${formatNumber(lost)} cut` : ""}`;
    item.backgroundColor = lost > 0 ? WARNING : undefined;
    item.tooltip = everyAgent(overview.agents);
  } else {
    item.text = `$(library) ${count(overview.skills.length, "skill")}`;
    item.backgroundColor = undefined;
    item.tooltip = stage === "complete" ? "No agent was found on this machine." : "Reading the agents' histories…";
  }
  item.show();
}

/** Where the tooltip shows the whole plan, a click applies it. A longer plan is shown first. */
function drawRepair(item: vscode.StatusBarItem, drift: Overview["drift"]): void {
  if (!drift) {
    item.hide();
    return;
  }
  const { reasons, repair } = drift;
  const paragraphs = reasons.slice(0, MAX_REASONS).map((reason) => escapeMarkdown(reason));
  if (reasons.length > MAX_REASONS) paragraphs.push(`And ${formatNumber(reasons.length - MAX_REASONS)} more.`);
  if (repair) paragraphs.push(repair.isWhole ? "Click to apply this repair:" : "Click to see the repair.");
  const tooltip = new vscode.MarkdownString(paragraphs.join("\n\n"));
  if (repair?.isWhole) tooltip.appendCodeblock(repair.text, "text");
  item.text = repair ? "$(tools) Repair skill set-up" : "$(warning) Check skill set-up";
  item.tooltip = tooltip;
  item.command = "skillRouter.repair";
  item.show();
}

function againstBudget({ listing: { tokens, budgetTokens, estimated } }: AgentInfo): string {
  return (
    (estimated ? "~" : "") + formatNumber(tokens) + (budgetTokens === null ? "" : ` / ${formatNumber(budgetTokens)}`)
  );
}

function everyAgent(agents: readonly AgentInfo[]): vscode.MarkdownString {
  const rows = agents.map((info) => {
    const { listing } = info;
    const loss = describeCuts(listing);
    const noBudget = listing.changed ? "as last sent" : "no budget";
    const fit = loss ? `$(warning) ${loss}` : listing.budgetTokens === null ? noBudget : "fits";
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
