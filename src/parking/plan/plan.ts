// The extension host loads this file, so it reads no file and imports nothing that does.

import type { Change } from "../../edits/change";
import type { Patch } from "../../setup/patch";

/** `agents` are ids, and default to the agents found. `names` are skills' names, folder names, paths or globs. */
export type PlanRequest =
  | (Selection & {
      action: "park";
      plugins?: string[];
      /** Parks what each agent has not used for this many days. */
      unusedDays?: number;
      /** Gets each listing down to `tokens`, or to the least that describes every skill used in the last `days`. */
      fit?: { tokens?: number; days?: number };
      /** The id of an agent whose choices these agents take over, now and later. */
      follow?: string;
      /** Parks the skills that were found switched off after `~/.skrt` was lost. */
      adopt?: boolean;
      hide?: boolean;
      move?: boolean;
    })
  | (Selection & { action: "unpark"; plugins?: string[]; all?: boolean })
  | (Selection & { action: "disable" })
  /** `apply` makes the files match the set-up. `connect` first adds the agents to it. */
  | { action: "apply" | "connect" | "disconnect"; agents?: string[] }
  /** With the `id` of a plan, it refuses unless that plan is the last one. */
  | { action: "undo"; id?: string }
  /** Puts `skrt` where terminals outside the editor find it: by default in `~/.local/bin`. */
  | { action: "install-command"; folder?: string };

interface Selection {
  agents?: string[];
  names?: string[];
  /** Whether it is for this project alone, through its `.skrt.json`. */
  inProject?: boolean;
}

export type RequestTo<Action extends PlanRequest["action"]> = PlanRequest & { action: Action };

/** A plan is plain data, because the same object is previewed, applied, and recorded for undo. */
export interface Plan {
  id: string;
  action: PlanRequest["action"];
  request: PlanRequest;
  /** One line, such as "Park 3 skills in Claude Code". */
  title: string;
  steps: Step[];
  /** What happens to the copy of `skrt` under `~/.skrt` that hooks run. */
  copy?: "install" | "remove";
  /** Folders of copies that the hook made, which are deleted. */
  deletes: string[];
  effects: Effect[];
  notes: Note[];
  /** What the plan was asked to do and cannot, such as edit a file that does not parse. */
  failures: string[];
  /** The id of the record that an undo takes back. */
  undoes?: string;
}

export interface Note {
  text: string;
  /** What to type next. Only a terminal shows it. */
  hint?: string;
  /** A plan that the user may want next, which the editor offers as a button. */
  next?: { title: string; request: PlanRequest };
}

export interface Step {
  op: "add" | "remove";
  patch: Patch;
  /** Those of the patch's changes that this step makes, or reverses. */
  changes: Change[];
  /** It repairs a patch, or takes a repair back: the patch is in the state both before and after. */
  repairs?: boolean;
  /** The patch is in the state neither before nor after, such as a wish, or a switch that came with synced settings. */
  unrecorded?: boolean;
  /** It takes an earlier step back, and so makes or reverses exactly that step's changes. */
  undoes?: boolean;
  /** It writes down a wish that was in force already, so no undo takes it back. */
  permanent?: boolean;
}

/** One agent's listing before and after. */
export interface Effect {
  agent: string;
  title: string;
  tokensBefore: number;
  tokensAfter: number;
  /** Descriptions that the budget cut before and shows in full after. Negative when some are lost. */
  descriptionsWonBack: number;
  estimated: boolean;
}

export function changesNothing(plan: Plan): boolean {
  return plan.steps.length === 0 && plan.deletes.length === 0 && !plan.copy && !plan.undoes;
}

/** A plan that only renews the copy of skrt, or writes down what was wished already, leaves no record. */
export function canBeUndone({ steps, undoes }: Plan): boolean {
  return !undoes && steps.some(({ permanent }) => !permanent);
}

export function adding(patch: Patch): Step {
  return { op: "add", patch, changes: patch.changes };
}

export function removing(patch: Patch): Step {
  return { op: "remove", patch, changes: patch.changes };
}

/** The hook never makes vectors, so whoever applies a plan that connects an agent finishes the index too. */
export function needsIndex({ action }: Plan): boolean {
  return action === "park" || action === "connect" || action === "apply";
}
