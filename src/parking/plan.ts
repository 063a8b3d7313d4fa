import type { EntryStatus } from "../agents/listing";
import type { Change } from "../store/change";
import type { ParkedSkill } from "../store/parked";

/** `agents` are ids, and default to the agents found. `names` are skills' names, folder names or paths. */
export type PlanRequest =
  | {
      action: "park";
      agents?: string[];
      names?: string[];
      plugins?: string[];
      /** Parks what each agent has not used for this many days. */
      unusedDays?: number;
      hide?: boolean;
      move?: boolean;
    }
  | { action: "unpark"; agents?: string[]; names?: string[]; plugins?: string[]; all?: boolean }
  | { action: "disable"; agents?: string[]; names: string[] }
  /** `connect` also mends drift. `repair` is `connect` for only those agents that are connected already. */
  | { action: "connect" | "disconnect" | "repair"; agents?: string[] }
  | { action: "undo" }
  /** Puts `skrt` where terminals outside the editor find it: by default in `~/.local/bin`. */
  | { action: "install-command"; folder?: string };

/** Plain data: the same object is previewed, applied, and recorded for undo. */
export interface Plan {
  action: PlanRequest["action"];
  /** One line, such as "Park 3 skills in Claude Code". */
  title: string;
  /** With none, and no `runtime`, there is nothing to do, and `notes` say why. */
  steps: Step[];
  /** What happens to the copy of `skrt` under `~/.skrt` that hooks run. */
  runtime?: "install" | "remove";
  effects: Effect[];
  notes: string[];
  /** For an undo: the record that it takes back. */
  undoes?: string;
}

export interface Step {
  op: "add" | "remove";
  claim: Claim;
}

/** Something that we did and answer for, with the changes that make it so. */
export type Claim = { changes: Change[] } & (
  | ({ kind: "parked" | "disabled"; status: EntryStatus; statusBefore: EntryStatus } & ParkedSkill)
  | { kind: "plugin"; agent: string; id: string; listed: string[] }
  /** `handed`: another program manages the skill, so the user takes it out there, and we route to its store. */
  | {
      kind: "shelved" | "handed";
      name: string;
      path: string;
      agents: string[];
      places: { agent: string; path: string }[];
    }
  | { kind: "hook" | "router"; agent: string }
  | { kind: "command" }
);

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
  return plan.steps.length === 0 && !plan.runtime && !plan.undoes;
}
