import { dirname } from "node:path";
import { canonical } from "../../base/json";
import { readIfPresent } from "../../base/read-file";
import type { Change, Editor, Scaffold } from "../../edits/change";
import { type Edit, editorFor } from "../../edits/editors";
import { canShelve, canUnshelve, isTaken } from "../../edits/moves";
import type { Claim, Step } from "../plan/plan";
import type { State } from "../state";

/** The files as they are now, with changes made in memory only. */
export class Draft {
  private readonly editors = new Map<string, Editor<Edit>>();

  /** The places on the shelf that have been emptied. */
  private readonly unshelved = new Set<string>();

  constructor(readonly scaffolds: Record<string, Scaffold[]> = {}) {}

  async has(change: Change): Promise<boolean> {
    if (change.kind === "move") return isTaken(change.to) && !canShelve(change);
    return (await this.editor(change)).has(change);
  }

  /** The change with what its reversal needs, or nothing if it cannot be made. */
  async add(change: Change): Promise<Change | undefined> {
    if (change.kind === "move") return canShelve(change) ? change : undefined;
    return (await this.editor(change)).add(change);
  }

  async remove(change: Change): Promise<Change | undefined> {
    if (change.kind !== "move") return (await this.editor(change)).remove(change);
    if (this.unshelved.has(change.to) || !canUnshelve(change)) return undefined;
    this.unshelved.add(change.to);
    return change;
  }

  /** Prints each file, which settles its scaffolds and checks that it still parses. */
  finish(): void {
    for (const editor of this.editors.values()) editor.text();
  }

  private async editor(edit: Edit): Promise<Editor<Edit>> {
    let editor = this.editors.get(edit.file);
    if (!editor) {
      const scaffolds = this.scaffolds[edit.file] ?? [];
      this.scaffolds[edit.file] = scaffolds;
      editor = (await editorFor(edit))(readIfPresent(edit.file), scaffolds);
      this.editors.set(edit.file, editor);
    }
    return editor;
  }
}

/**
 * Works out what `wanted` really changes in the files as they are now, and the state that follows. Both the preview
 * and the real run come from here. Throws, naming the file, if one does not parse.
 */
export async function rehearse(before: State, wanted: readonly Step[]): Promise<{ steps: Step[]; after: State }> {
  const draft = new Draft(structuredClone(before.scaffolds));
  const claims = new Map(before.claims.map((claim) => [claim.key, claim]));
  const recorded = new Map(before.claims.flatMap(({ changes }) => changes.map((change) => [identity(change), change])));
  const needed = new Set(finalClaims(before.claims, wanted).flatMap(({ changes }) => changes.map(identity)));

  async function add({ claim, changes }: Step): Promise<Step | undefined> {
    const mends = claims.has(claim.key);
    const made: Change[] = [];
    const outcomes = new Map<string, Change[]>();
    for (const change of changes) {
      const done = (await draft.has(change)) ? undefined : await draft.add(change);
      if (done) {
        // Positions hold for this one run, and are no part of the claim.
        made.push("positions" in change ? Object.assign({ positions: change.positions }, done) : done);
        recorded.set(identity(done), done);
      }
      // A setting that the user had already is not ours to take back later. What runs our launcher always is.
      const ours = recorded.get(identity(change)) ?? (["hook", "router", "command"].includes(claim.kind) ? change : []);
      outcomes.set(identity(change), [ours].flat());
    }
    const settled = { ...claim, changes: claim.changes.flatMap((change) => outcomes.get(identity(change)) ?? change) };
    claims.set(claim.key, settled);
    return mends && made.length === 0 ? undefined : { op: "add", claim: settled, changes: made, mends };
  }

  async function remove({ claim: given, changes, mends, unrecorded }: Step): Promise<Step | undefined> {
    const { key } = given;
    const claim = claims.get(key) ?? (unrecorded ? given : undefined);
    if (!claim) return undefined;
    const reversed: Change[] = [];
    const unshared = mends ? changes : claim.changes.filter((change) => !needed.has(identity(change)));
    for (const change of unshared.toReversed()) {
      const done = await draft.remove(change);
      if (done) reversed.unshift(done);
    }
    if (!mends) claims.delete(key);
    return (mends || unrecorded) && reversed.length === 0
      ? undefined
      : { op: "remove", claim, changes: reversed, mends, unrecorded };
  }

  const steps: Step[] = [];
  for (const step of wanted) {
    const settled = await (step.op === "add" ? add(step) : remove(step));
    if (settled) steps.push(settled);
  }
  draft.finish();
  const folders = [...new Set([...before.folders, ...missingFolders(steps)])];
  return { steps, after: { claims: [...claims.values()], scaffolds: draft.scaffolds, folders } };
}

/** The steps that take `steps` back. */
export function inverse(steps: readonly Step[]): Step[] {
  return steps.map((step): Step => ({ ...step, op: step.op === "add" ? "remove" : "add" })).reverse();
}

function finalClaims(claims: readonly Claim[], steps: readonly Step[]): Claim[] {
  const left = new Map(claims.map((claim) => [claim.key, claim]));
  for (const { op, claim, mends } of steps) {
    if (op === "add") left.set(claim.key, claim);
    else if (!mends) left.delete(claim.key);
  }
  return [...left.values()];
}

/** Equal for changes that two claims share, such as one router skill that two agents read. */
function identity(change: Change): string {
  if (change.kind === "move") return change.to;
  return change.kind === "file" ? change.file : canonical([change.file, change.at, change.value]);
}

function missingFolders(steps: readonly Step[]): string[] {
  const added = steps.flatMap(({ op, changes }) => (op === "add" ? changes : []));
  const missing: string[] = [];
  for (const path of new Set(added.map((change) => (change.kind === "move" ? change.to : change.file))))
    for (let folder = dirname(path); !isTaken(folder) && folder !== dirname(folder); folder = dirname(folder))
      missing.push(folder);
  return missing;
}
