import { rmdirSync, rmSync } from "node:fs";
import { type AgentContext, newContext } from "../../agents/context";
import { groupBy } from "../../base/collections";
import { codeOf, messageOf, UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { canonicalJson } from "../../base/json";
import type { Scaffold } from "../../edits/change";
import { type Edit, editorFor } from "../../edits/editors";
import { blockedMove, clearKilledMove, linkTarget, move } from "../../edits/moves";
import { assertEditable, clearKilledEdit, replaceFile, updateFile, withLock } from "../../edits/update-file";
import { agentIdsOf, isConnection, isParking, isShelf } from "../../setup/patch";
import { backupStatePath, readState, type State, statePath, storedText } from "../../setup/state";
import { installCopy, needsCopy, removeCopy } from "../install/installed-copy";
import { readManifest } from "../install/manifest";
import { changesNothing, type Plan, type Step } from "../plan/plan";
import { migrationSteps } from "../plan/wishes";
import { deleteRecord, lastRecord, nextRecordNumber, type PlanRecord, saveRecord } from "./journal";
import { inverse, keyOf, simulate } from "./simulate";

/**
 * One plan runs at a time. A plan that fails is taken back; one that is killed can be run again, or undone. It is
 * `outdated`, and changes nothing, if someone has set one of its keys since the preview. It must then be made again.
 */
export async function applyPlan(host: Host, plan: Plan): Promise<"applied" | "outdated"> {
  if (changesNothing(plan)) return "applied";
  const context = newContext(host);
  return withPlanLock(host, async () => {
    const last = plan.undoes ? lastRecord(context) : lastReadableRecord(context);
    if (last && !last.finished) await clearKilledPlan(last.steps);
    try {
      if (plan.undoes) {
        if (plan.undoes !== last?.id)
          throw new UserError("Another plan has run since this undo was previewed, so nothing was changed.");
        await undoRecord(context, last);
      } else {
        const prepared = await prepare(context, plan.steps);
        if (isOutdated(plan, prepared)) return "outdated";
        await applyAndRecord(context, plan, prepared, last);
      }
      for (const folder of plan.deletes) rmSync(folder, { recursive: true, force: true });
      return "applied";
    } finally {
      if (!needsCopy(readState(context).patches)) removeCopy(host);
    }
  });
}

/** Brings the copy that hooks run up to this version, if there is one. It touches only `~/.skrt`. */
export async function refreshCopy(host: Host): Promise<void> {
  if (readManifest(host)) await withPlanLock(host, () => readManifest(host) && installCopy(host));
}

function withPlanLock<T>(host: Host, work: () => T | Promise<T>): Promise<T> {
  return withLock(statePath(host), work, { whileAlive: true });
}

/** Throws, before anything is changed, if a file that `steps` would edit must be left alone. */
export function assertAllEditable(steps: readonly Step[]): void {
  for (const file of editsByFile(steps).keys()) assertEditable(file);
}

interface Prepared {
  steps: Step[];
  before: State;
  after: State;
}

/** A damaged record is left as it is, and only its own plan can no longer be undone. */
function lastReadableRecord(context: AgentContext): PlanRecord | undefined {
  try {
    return lastRecord(context);
  } catch {
    return undefined;
  }
}

async function applyAndRecord(
  context: AgentContext,
  plan: Plan,
  prepared: Prepared,
  last: PlanRecord | undefined,
): Promise<void> {
  // Running a killed plan again completes it, so one undo takes back both runs.
  const resumed =
    last?.finished === false && canonicalJson(last.request) === canonicalJson(plan.request) ? last : undefined;
  const steps = [...(resumed?.steps ?? []), ...prepared.steps.filter(({ permanent }) => !permanent)];
  if (steps.length === 0) return prepared.steps.length > 0 ? applySteps(context, prepared) : undefined;
  const record: PlanRecord = {
    id: plan.id,
    number: resumed?.number ?? nextRecordNumber(context.host),
    title: resumed?.title ?? plan.title,
    request: plan.request,
    steps,
    finished: false,
  };
  try {
    saveRecord(context, record);
    await applySteps(context, prepared);
    saveRecord(context, { ...record, finished: true });
  } catch (error) {
    const outcome = await undoRecord(context, record).then(
      () => "Nothing was changed.",
      () => "Once that is put right, run the command again to finish, or skrt undo to take back what it did.",
    );
    throw new UserError(`${messageOf(error)}\n${outcome}`);
  }
}

async function undoRecord(context: AgentContext, record: PlanRecord): Promise<void> {
  const prepared = await prepare(context, inverse(record.steps));
  if (prepared.steps.length > 0) {
    if (record.finished) saveRecord(context, { ...record, finished: false });
    await applySteps(context, prepared);
  }
  deleteRecord(context.host, record.number);
}

/** Other plans may have run since the preview, so the steps are worked out again under the lock. */
async function prepare(context: AgentContext, wanted: readonly Step[]): Promise<Prepared> {
  const before = readState(context);
  const own = wanted.filter(({ permanent }) => !permanent);
  const { steps, after } = await simulate(before, [...migrationSteps(context.host, before), ...own]);
  assertAllEditable(steps);
  const routed = new Set(after.patches.filter(({ kind }) => kind === "router").flatMap(agentIdsOf));
  const parked = after.patches.filter((patch) => isParking(patch) && !blockedMove(patch));
  if (parked.flatMap(agentIdsOf).some((agent) => !routed.has(agent)))
    throw new UserError(
      "This would leave parked skills without the router skill, so nothing was changed. Make the plan again.",
    );
  if (needsCopy(after.patches)) await installCopy(context.host);
  return { steps, before, after };
}

/** Tells whether a switch would now replace another value than the preview showed, or has been set by someone else. */
function isOutdated(plan: Plan, { steps, before }: Prepared): boolean {
  const replaced = ({ changes: [first] }: Step) => (first?.kind === "key" ? (first.earlier ?? "") : first?.kind);
  const setsSwitch = ({ op, patch, changes }: Step) =>
    op === "add" && changes.length > 0 && patch.kind !== "wish" && !isConnection(patch) && !isShelf(patch);
  const recorded = new Set(before.patches.map(keyOf));
  const now = new Map(steps.filter(({ op }) => op === "add").map((step) => [keyOf(step.patch), step]));
  return plan.steps.filter(setsSwitch).some((previewed) => {
    const step = now.get(keyOf(previewed.patch));
    const isDoneByAnotherPlan = !step && recorded.has(keyOf(previewed.patch));
    return !isDoneByAnotherPlan && (!step || replaced(step) !== replaced(previewed));
  });
}

/**
 * A patch is in the state before its first change is made, and until its last is reversed. Reversing what is not there
 * does nothing, so whenever the process is killed, the state covers all that we have done.
 */
async function applySteps(context: AgentContext, { steps, before, after }: Prepared): Promise<void> {
  saveState(context, union(before, after));
  const files = [...editsByFile(steps)];
  const whole = files.filter(([, edits]) => edits[0]?.edit.kind === "file");
  const edit = async (some: typeof files) => {
    for (const [file, edits] of some) await editFile(file, edits, before.scaffolds[file] ?? []);
  };
  // The router skill comes first and goes last, so that no skill is ever out of a listing without it.
  await edit(whole.filter(([, edits]) => edits.at(-1)?.op === "add"));
  await edit(files.filter((file) => !whole.includes(file)));
  for (const { op, changes } of steps)
    for (const change of op === "add" ? changes : changes.toReversed()) if (change.kind === "move") move(change, op);
  await edit(whole.filter(([, edits]) => edits.at(-1)?.op === "remove"));
  saveState(context, { ...after, folders: removeEmptyFolders(after.folders) });
}

interface FileEdit {
  op: Step["op"];
  edit: Edit;
  isWish: boolean;
}

function editsByFile(steps: readonly Step[]): Map<string, FileEdit[]> {
  const edits = steps.flatMap(({ op, patch, changes }) =>
    (op === "add" ? changes : changes.toReversed()).flatMap((edit) =>
      edit.kind === "move" ? [] : { op, edit, isWish: patch.kind === "wish" },
    ),
  );
  return groupBy(edits, ({ edit }) => [edit.file]);
}

async function editFile(file: string, edits: readonly FileEdit[], scaffolds: Scaffold[]): Promise<void> {
  const [first] = edits;
  if (!first) return;
  const open = await editorFor(first.edit);
  const change = (stored: string | undefined) => {
    const editor = open(stored, structuredClone(scaffolds));
    for (const { op, edit } of edits) {
      if (op === "remove") editor.remove(edit);
      else if (!editor.has(edit)) editor.add(edit);
    }
    // A set-up that the user has moved into their dotfiles is emptied, and not deleted there.
    return editor.text() ?? (first.isWish && linkTarget(file) ? "{}\n" : undefined);
  };
  await updateFile(file, change, first.edit.kind === "file" && first.edit.executable ? { mode: 0o755 } : {});
}

function union(before: State, after: State): State {
  const patches = new Map([...before.patches, ...after.patches].map((patch) => [keyOf(patch), patch]));
  const scaffolds = Object.entries(after.scaffolds).map(([file, list]) => {
    const both = [...(before.scaffolds[file] ?? []), ...list];
    return [file, [...new Map(both.map((scaffold) => [canonicalJson(scaffold.at), scaffold])).values()]];
  });
  return {
    ...before,
    patches: [...patches.values()],
    scaffolds: Object.fromEntries(scaffolds),
    folders: after.folders,
  };
}

/** Returns the folders that are still in use. */
function removeEmptyFolders(folders: readonly string[]): string[] {
  return folders
    .toSorted((a, b) => b.length - a.length)
    .filter((folder) => {
      try {
        rmdirSync(folder);
        return false;
      } catch (error) {
        return codeOf(error) !== "ENOENT";
      }
    });
}

async function clearKilledPlan(steps: readonly Step[]): Promise<void> {
  await Promise.all([...editsByFile(steps).keys()].map(clearKilledEdit));
  for (const { changes } of steps) for (const change of changes) if (change.kind === "move") clearKilledMove(change);
}

function saveState(context: AgentContext, state: State): void {
  const scaffolds = Object.fromEntries(Object.entries(state.scaffolds).filter(([, list]) => list.length > 0));
  const text = storedText(context, { ...state, scaffolds });
  for (const path of [backupStatePath(context.host), statePath(context.host)]) replaceFile(path, text, { mode: 0o600 });
}
