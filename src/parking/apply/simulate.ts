import { dirname } from "node:path";
import { canonicalJson } from "../../base/json";
import { readIfPresent } from "../../base/read-file";
import { type Change, type Editor, runsLauncher, type Scaffold } from "../../edits/change";
import { type Edit, editorFor } from "../../edits/editors";
import { blockedMove, canShelve, canUnshelve, isTaken, physicalPath } from "../../edits/moves";
import { isConnection, isShelf, type Patch } from "../../setup/patch";
import type { State } from "../../setup/state";
import type { Step } from "../plan/plan";

/** A plan asks for each patch's key many times, and a patch never changes. */
const keys = new WeakMap<Patch, string>();

/** The files as they are now, with changes made in memory only. Its methods throw if a file does not parse. */
export class InMemoryFiles {
  private readonly editors = new Map<string, Editor<Edit>>();
  private readonly physicalPaths = new Map<string, string>();
  /** The places on the shelf that these changes have filled (true) or emptied (false). */
  private readonly shelf = new Map<string, boolean>();

  constructor(readonly scaffolds: Record<string, Scaffold[]> = {}) {}

  async has(change: Change): Promise<boolean> {
    if (change.kind !== "move") return (await this.editor(change)).has(change);
    return this.shelf.get(change.to) ?? (isTaken(change.to) && !canShelve(change));
  }

  /** Returns the change with what its reversal needs, or undefined if it is made already or cannot be made. */
  async add(change: Change): Promise<Change | undefined> {
    if (await this.has(change)) return undefined;
    if (change.kind !== "move") return (await this.editor(change)).add(change);
    if (!this.shelf.has(change.to) && !canShelve(change)) return undefined;
    this.shelf.set(change.to, true);
    return change;
  }

  async remove(change: Change): Promise<Change | undefined> {
    if (change.kind !== "move") return (await this.editor(change)).remove(change);
    if (!(this.shelf.get(change.to) ?? canUnshelve(change))) return undefined;
    this.shelf.set(change.to, false);
    return change;
  }

  /**
   * Returns the same key for changes that two patches share, such as one router skill that two agents read, even
   * through a link.
   */
  identity(change: Change): string {
    if (change.kind === "move") return change.to;
    const file = this.physical(change.file);
    return change.kind === "file" ? file : canonicalJson([file, change.at, change.value]);
  }

  /** Prints each file, which settles its scaffolds and checks that it still parses. */
  finish(): void {
    for (const editor of this.editors.values()) editor.text();
  }

  private physical(file: string): string {
    const path = this.physicalPaths.get(file) ?? physicalPath(file);
    this.physicalPaths.set(file, path);
    return path;
  }

  private async editor(edit: Edit): Promise<Editor<Edit>> {
    let editor = this.editors.get(this.physical(edit.file));
    if (!editor) {
      const scaffolds = this.scaffolds[edit.file] ?? [];
      this.scaffolds[edit.file] = scaffolds;
      editor = (await editorFor(edit))(readIfPresent(edit.file), scaffolds);
      this.editors.set(this.physical(edit.file), editor);
    }
    return editor;
  }
}

/** Identifies a patch. A connection keeps its key when a newer version words it differently. */
export function keyOf(patch: Patch): string {
  const key = keys.get(patch) ?? makeKey(patch);
  keys.set(patch, key);
  return key;
}

function makeKey(patch: Patch): string {
  const [first] = patch.changes;
  if (isShelf(patch)) return `${patch.kind} ${patch.path}`;
  if (!first || first.kind === "move") return canonicalJson(patch);
  const setting = first.kind === "file" || isConnection(patch) ? "" : canonicalJson([first.at, first.value]);
  return `${patch.kind} ${patch.agents} ${first.file} ${setting}`;
}

/**
 * Works out what `wanted` really changes in the files as they are now, and the state that follows. Both the preview
 * and the real run come from here. Throws, naming the file, if one does not parse.
 */
export async function simulate(before: State, wanted: readonly Step[]): Promise<{ steps: Step[]; after: State }> {
  const inMemory = new InMemoryFiles(structuredClone(before.scaffolds));
  const patches = new Map(before.patches.map((patch) => [keyOf(patch), patch]));
  const byIdentity = (list: readonly Patch[]) => {
    const found = new Map<string, Change>();
    for (const { changes } of list) for (const change of changes) found.set(inMemory.identity(change), change);
    return found;
  };
  const recorded = byIdentity(before.patches);
  // The shelf holds the only copy of a moved skill, so its patch stays for as long as the skill cannot go back. An undo
  // must not make a project's folder again that has gone.
  const possible = wanted.filter(({ op, patch }) =>
    op === "add" ? !patch.project || isTaken(patch.project) : !blockedMove(patch),
  );
  const removesAny = possible.some(({ op }) => op === "remove");
  const needed = byIdentity(removesAny ? finalPatches(before.patches, possible) : []);

  /** A file of ours may be rewritten while it holds the text that we recorded, or when we have no record of it. */
  function withSupersededText(change: Change, step: Step): Change {
    if (change.kind !== "file" || step.undoes) return change;
    const known = recorded.get(inMemory.identity(change));
    return { ...change, supersedes: known?.kind === "file" ? known.text : readIfPresent(change.file) };
  }

  async function add(step: Step): Promise<Step | undefined> {
    const { patch, changes, unrecorded } = step;
    const repairs = patches.has(keyOf(patch));
    const made: Change[] = [];
    const kept = new Map<string, Change | undefined>();
    // A switch that the set-up asks for and that is there already, as after a sync, becomes ours with all that goes
    // with it. Beside a switch that we set, a rule that the user had already is not ours to take back later.
    let adopts = isConnection(patch) || patch.kind === "command";
    for (const change of changes) {
      const done = await inMemory.add(withSupersededText(change, step));
      const identity = inMemory.identity(change);
      if (done) {
        // Positions are valid for this one run, and are not part of the patch.
        made.push("positions" in change ? Object.assign({ positions: change.positions }, done) : done);
        if (!unrecorded) recorded.set(identity, withoutOlderVersion(done, recorded.get(identity)));
      }
      adopts ||= change === patch.changes[0] && !recorded.has(identity) && !isShelf(patch);
      kept.set(identity, recorded.get(identity) ?? (adopts ? pruning(change) : undefined));
    }
    if (unrecorded) return made.length > 0 ? { ...step, changes: made } : undefined;
    const settledChanges = patch.changes.map((change) => {
      const identity = inMemory.identity(change);
      return kept.has(identity) ? kept.get(identity) : change;
    });
    const settled = { ...patch, changes: settledChanges.filter((change) => change !== undefined) };
    patches.set(keyOf(patch), settled);
    return repairs && made.length === 0 ? undefined : { ...step, patch: settled, changes: made, repairs };
  }

  async function remove(step: Step): Promise<Step | undefined> {
    const { repairs, unrecorded, undoes } = step;
    const patch = unrecorded ? step.patch : patches.get(keyOf(step.patch));
    if (!patch) return undefined;
    const reversed: Change[] = [];
    for (const change of (undoes || unrecorded ? step.changes : patch.changes).toReversed()) {
      // Undoing the renewal of a file that another agent still reads only gives it the older text back.
      const staysAnyway = undoes && change.kind === "file" && change.earlier !== undefined;
      if (!repairs && !staysAnyway && needed.has(inMemory.identity(change))) continue;
      const done = await inMemory.remove(unrecorded ? pruning(withSupersededText(change, step)) : change);
      if (done) reversed.unshift(done);
    }
    if (repairs || unrecorded) return reversed.length > 0 ? { ...step, changes: reversed } : undefined;
    patches.delete(keyOf(patch));
    return { ...step, patch, changes: reversed };
  }

  const steps: Step[] = [];
  for (const step of possible) {
    const settled = await (step.op === "add" ? add(step) : remove(step));
    if (settled) steps.push(settled);
  }
  inMemory.finish();
  const after = {
    patches: withCurrentTexts([...patches.values()], steps, inMemory),
    scaffolds: inMemory.scaffolds,
    folders: [...new Set([...before.folders, ...ownedFolders(steps)])],
  };
  return { steps, after };
}

/** Returns the steps that take `steps` back. */
export function inverse(steps: readonly Step[]): Step[] {
  return steps
    .filter(({ permanent }) => !permanent)
    .map((step): Step => ({ ...step, op: step.op === "add" ? "remove" : "add", undoes: true }))
    .reverse();
}

function finalPatches(patches: readonly Patch[], steps: readonly Step[]): Patch[] {
  const left = new Map(patches.map((patch) => [keyOf(patch), patch]));
  for (const { op, patch, repairs } of steps.filter(({ unrecorded }) => !unrecorded)) {
    if (op === "add") left.set(keyOf(patch), patch);
    else if (!repairs) left.delete(keyOf(patch));
  }
  return [...left.values()];
}

function pruning(change: Change): Change {
  return "at" in change ? { ...change, prunes: true } : change;
}

/** An undo brings back the older hook or file that a change replaced, but `disconnect` must not. */
function withoutOlderVersion(change: Change, known: Change | undefined): Change {
  if (change.kind === "item") return { ...change, earlier: undefined, prunes: change.prunes || "earlier" in change };
  if (change.kind !== "file") return change;
  const replacesOurs = change.earlier !== undefined && runsLauncher(change.earlier);
  return {
    ...change,
    supersedes: undefined,
    earlier: replacesOurs ? (known as typeof change)?.earlier : change.earlier,
  };
}

/** Several agents may share a file of ours, and each of their patches must know the text that it now has. */
function withCurrentTexts(patches: Patch[], steps: readonly Step[], inMemory: InMemoryFiles): Patch[] {
  const texts = new Map<string, string | undefined>();
  for (const { op, changes } of steps)
    for (const change of changes)
      if (change.kind === "file") texts.set(inMemory.identity(change), op === "add" ? change.text : change.earlier);
  const renewed = (change: Change) =>
    change.kind === "file" ? { ...change, text: texts.get(inMemory.identity(change)) ?? change.text } : change;
  return patches.map((patch) =>
    patch.changes.some(({ kind }) => kind === "file") ? { ...patch, changes: patch.changes.map(renewed) } : patch,
  );
}

/** Returns the folders that these steps make, and those of the router skills that they remove. */
function ownedFolders(steps: readonly Step[]): string[] {
  const folders: string[] = [];
  const pathOf = (change: Change) => (change.kind === "move" ? change.to : change.file);
  for (const path of new Set(steps.flatMap(({ op, changes }) => (op === "add" ? changes.map(pathOf) : []))))
    for (let folder = dirname(path); !isTaken(folder) && folder !== dirname(folder); folder = dirname(folder))
      folders.push(folder);
  const routers = steps.flatMap(({ op, patch, changes }) =>
    op === "remove" && patch.kind === "router" ? changes : [],
  );
  return [...folders, ...routers.map((change) => dirname(pathOf(change)))];
}
