import { rmdirSync, rmSync } from "node:fs";
import { groupBy } from "../../base/collections";
import { codeOf, messageOf, UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { canonical } from "../../base/json";
import type { Scaffold } from "../../edits/change";
import { type Edit, editorFor } from "../../edits/editors";
import { clearKilledMove, move } from "../../edits/moves";
import { assertEditable, clearKilledEdit, replaceFile, updateFile, withLock } from "../../edits/update-file";
import { parkingStatePath, spareStatePath } from "../../store/parked";
import { installCopy, needsCopy, removeCopy } from "../install/installed-copy";
import { agentsOf, changesNothing, isParking, type Plan, type Step } from "../plan/plan";
import {
  lastRecord,
  nextRecordNumber,
  type PlanRecord,
  readState,
  recordPath,
  recordText,
  type State,
  stateText,
} from "../state";
import { inverse, rehearse } from "./rehearsal";

/** One plan runs at a time. A plan that fails is taken back; one that is killed can be run again, or undone. */
export async function applyPlan(host: Host, plan: Plan): Promise<void> {
  if (changesNothing(plan)) return;
  await withLock(parkingStatePath(host), async () => {
    const last = plan.undoes ? lastRecord(host) : lastSoundRecord(host);
    if (last && !last.finished) await clearKilledPlan(last.steps);
    if (!plan.undoes) await carryOutAndRecord(host, plan, last);
    else if (plan.undoes === last?.id) await takeBack(host, last);
    else throw new UserError("Another plan has run since this undo was previewed, so nothing was changed.");
    if (!needsCopy(readState(host).claims)) removeCopy(host);
  });
}

/** Throws, before anything is changed, if a file that `steps` would edit must be left alone. */
export function assertAllEditable(steps: readonly Step[]): void {
  for (const file of editsByFile(steps).keys()) assertEditable(file);
}

/** A damaged record costs only its own undo, and is left as it is. */
function lastSoundRecord(host: Host): PlanRecord | undefined {
  try {
    return lastRecord(host);
  } catch {
    return undefined;
  }
}

async function carryOutAndRecord(host: Host, plan: Plan, last: PlanRecord | undefined): Promise<void> {
  const { steps, before, after } = await prepare(host, plan.steps);
  // Running a killed plan again completes it, so one undo takes back both runs.
  const resumed = last?.finished === false && canonical(last.request) === canonical(plan.request) ? last : undefined;
  if (steps.length === 0 && !resumed) return;
  const record: PlanRecord = {
    id: plan.id,
    number: resumed?.number ?? nextRecordNumber(host),
    title: resumed?.title ?? plan.title,
    request: plan.request,
    steps: [...(resumed?.steps ?? []), ...steps],
    finished: false,
  };
  try {
    saveRecord(host, record);
    await carryOut(host, steps, before, after);
    saveRecord(host, { ...record, finished: true });
  } catch (error) {
    const outcome = await takeBack(host, record).then(
      () => "Nothing was changed.",
      () => "Once that is put right, run the command again to finish, or skrt undo to take back what it did.",
    );
    if (!needsCopy(readState(host).claims)) removeCopy(host);
    throw new UserError(`${messageOf(error)}\n${outcome}`);
  }
}

async function takeBack(host: Host, record: PlanRecord): Promise<void> {
  const { steps, before, after } = await prepare(host, inverse(record.steps));
  if (steps.length > 0) {
    if (record.finished) saveRecord(host, { ...record, finished: false });
    await carryOut(host, steps, before, after);
  }
  rmSync(recordPath(host, record.number), { force: true });
}

/** Other plans may have run since the preview, so the steps are worked out again under the lock. */
async function prepare(host: Host, wanted: readonly Step[]): Promise<{ steps: Step[]; before: State; after: State }> {
  const before = readState(host);
  const { steps, after } = await rehearse(before, wanted);
  assertAllEditable(steps);
  const routed = new Set(after.claims.filter(({ kind }) => kind === "router").flatMap(agentsOf));
  if (
    after.claims
      .filter(isParking)
      .flatMap(agentsOf)
      .some((agent) => !routed.has(agent))
  )
    throw new UserError(
      "This would leave parked skills with no way back, so nothing was changed. Make the plan again.",
    );
  if (needsCopy(after.claims)) await installCopy(host);
  return { steps, before, after };
}

/**
 * A claim is on record before its first change is made, and until its last is reversed. Reversing what is not there
 * does nothing, so whatever moment a kill picks, the state covers all that we have done.
 */
async function carryOut(host: Host, steps: readonly Step[], before: State, after: State): Promise<void> {
  saveState(host, union(before, after));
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
  saveState(host, { ...after, folders: removeEmptyFolders(after.folders) });
}

interface FileEdit {
  op: Step["op"];
  edit: Edit;
}

function editsByFile(steps: readonly Step[]): Map<string, FileEdit[]> {
  const edits = steps.flatMap(({ op, changes }) =>
    (op === "add" ? changes : changes.toReversed()).flatMap((edit) => (edit.kind === "move" ? [] : { op, edit })),
  );
  return groupBy(edits, ({ edit }) => [edit.file]);
}

async function editFile(file: string, edits: readonly FileEdit[], scaffolds: Scaffold[]): Promise<void> {
  const first = edits[0]?.edit;
  if (!first) return;
  const open = await editorFor(first);
  const change = (stored: string | undefined) => {
    const editor = open(stored, structuredClone(scaffolds));
    for (const { op, edit } of edits) {
      if (op === "remove") editor.remove(edit);
      else if (!editor.has(edit)) editor.add(edit);
    }
    return editor.text();
  };
  await updateFile(file, change, first.kind === "file" && first.executable ? { mode: 0o755 } : {});
}

function union(before: State, after: State): State {
  const claims = new Map([...before.claims, ...after.claims].map((claim) => [claim.key, claim]));
  const scaffolds = Object.entries(after.scaffolds).map(([file, list]) => {
    const both = [...(before.scaffolds[file] ?? []), ...list];
    return [file, [...new Map(both.map((scaffold) => [canonical(scaffold.at), scaffold])).values()]];
  });
  return { claims: [...claims.values()], scaffolds: Object.fromEntries(scaffolds), folders: after.folders };
}

/** Gives those that are still in use. */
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

function saveState(host: Host, state: State): void {
  const text = stateText(state);
  for (const path of [spareStatePath(host), parkingStatePath(host)]) replaceFile(path, text, { mode: 0o600 });
}

function saveRecord(host: Host, record: PlanRecord): void {
  replaceFile(recordPath(host, record.number), recordText(record), { mode: 0o600 });
}
