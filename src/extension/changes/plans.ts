import { canBeUndone, changesNothing, type Plan } from "../../library/display";
import type { App } from "../app";
import type { Preview, Proposal } from "../child/preview";
import { confirm, inform, warn, whileBusy } from "../notices";
import { closeText, showText } from "../text-tab";

/** Other plans that the user may have meant, by the title of the button that shows them. */
export type Alternatives = Record<string, () => Promise<void>>;

/** The manifest puts an Apply button on the tab of this name. */
const PLAN_TAB = "Plan";
const HIDING =
  "Not even the names stay listed. The hook still offers these skills, and the agent may read their files.";

let planInTab: Preview | undefined;

export function makePreview({ library }: App, proposal: Proposal): Promise<Preview> {
  return whileBusy("Planning", library.call("previewPlan", proposal));
}

/** Shows the plan, applies it if the user agrees, and offers Undo. */
export async function propose(app: App, proposal: Proposal, alternatives?: Alternatives): Promise<void> {
  await review(app, await makePreview(app, proposal), alternatives);
}

export async function review(app: App, preview: Preview, alternatives: Alternatives = {}): Promise<void> {
  const { plan, summary, isWhole } = preview;
  const isEmpty = changesNothing(plan);
  const suggested = plan.notes.flatMap(({ next }) => next ?? []);
  const buttons: Alternatives = {
    ...(!isEmpty && { Apply: () => apply(app, preview) }),
    ...alternatives,
    ...Object.fromEntries(suggested.map(({ title, request }) => [title, () => propose(app, request)])),
    ...(!isEmpty && !isWhole && { "Show all": () => showInTab(preview) }),
  };
  const lines = "hide" in plan.request && plan.request.hide && !isEmpty ? [HIDING, "", summary] : [summary];
  const pressed = await confirm(isEmpty ? "Nothing to change." : `${plan.title}?`, lines, ...Object.keys(buttons));
  if (pressed) await buttons[pressed]?.();
}

export async function apply(app: App, { plan, proposal }: Preview): Promise<void> {
  const outcome = await whileBusy(plan.title, app.library.callOnce("applyPlan", plan).finally(app.model.refresh));
  if (outcome === "outdated") {
    warn("A setting has changed since this plan was made, so nothing was changed. Here is the plan again.");
    return propose(app, proposal);
  }
  for (const failure of plan.failures) warn(failure);
  const done = plan.failures.length > 0 ? "Done in part" : "Done";
  inform(`${done}: ${plan.title}.`, canBeUndone(plan) ? { Undo: () => undo(app, plan) } : {});
}

export async function applyPlanInTab(app: App): Promise<void> {
  const preview = planInTab;
  planInTab = undefined;
  await closeText(PLAN_TAB);
  if (preview) await apply(app, preview);
}

/** If another change has come since, that one would be undone, so the user sees it first. */
async function undo(app: App, done: Plan): Promise<void> {
  const last = await makePreview(app, { action: "undo" });
  await (last.plan.undoes === done.id ? apply(app, last) : review(app, last));
}

/** A notification would be gone before a long plan has been read, so the tab has the button. */
async function showInTab(preview: Preview): Promise<void> {
  planInTab = undefined;
  await showText(
    PLAN_TAB,
    `Nothing has changed yet. Press "Apply this plan" above, or close this tab.\n\n${preview.text}\n`,
  );
  planInTab = preview;
}
