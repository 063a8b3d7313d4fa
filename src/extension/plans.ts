import * as vscode from "vscode";
import { changesNothing, type Plan, type PlanRequest } from "../parking/plan";
import type { App } from "./app";
import type { Preview } from "./child/preview";
import { confirm, inform, warn, whileBusy } from "./notices";
import { summarise } from "./plan-summary";

/** Other plans that the user may have meant, by the title of the button that shows them. */
export type Alternatives = Record<string, () => Promise<void>>;

const SHOW_ALL = "Show all";

export function makePreview({ library }: App, request: PlanRequest): Promise<Preview> {
  return whileBusy("Planning", library.call("previewPlan", request));
}

/** Shows the plan, applies it if the user agrees, and offers Undo. */
export async function propose(app: App, request: PlanRequest): Promise<void> {
  await review(app, await makePreview(app, request));
}

export async function review(app: App, { plan, text }: Preview, alternatives: Alternatives = {}): Promise<void> {
  const others = Object.keys(alternatives);
  if (changesNothing(plan)) {
    const pressed = await confirm("Nothing to change.", [summarise(plan.notes.join("\n")).summary], ...others);
    return pressed ? alternatives[pressed]?.() : undefined;
  }
  const { summary, isWhole } = summarise(text.replace(plan.title, "").trim());
  const pressed = await confirm(`${plan.title}?`, [summary], "Apply", ...others, ...(isWhole ? [] : [SHOW_ALL]));
  if (pressed === "Apply") await apply(app, plan);
  else if (pressed === SHOW_ALL) await showInFull(app, { plan, text });
  else if (pressed) await alternatives[pressed]?.();
}

export async function apply(app: App, plan: Plan): Promise<void> {
  try {
    await whileBusy(plan.title, app.library.callOnce("applyPlan", plan));
  } finally {
    void app.model.refresh();
  }
  for (const failure of plan.failures) warn(failure);
  inform(`Done: ${plan.title}.`, plan.undoes ? {} : { Undo: () => undo(app, plan) });
}

/** If another change has come since, that one would be undone, so the user sees it first. */
async function undo(app: App, done: Plan): Promise<void> {
  const last = await makePreview(app, { action: "undo" });
  await (last.plan.undoes === done.id ? apply(app, last.plan) : review(app, last));
}

async function showInFull(app: App, { plan, text }: Preview): Promise<void> {
  const provider = vscode.workspace.registerTextDocumentContentProvider("skill-router-plan", {
    provideTextDocumentContent: () => text,
  });
  try {
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: "skill-router-plan", path: "Plan.txt", query: plan.id }),
    );
  } finally {
    provider.dispose();
  }
  inform(`${plan.title}?`, { Apply: () => apply(app, plan), Cancel() {} });
}
