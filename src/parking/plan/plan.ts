import type { Entry } from "../../agents/listing";
import type { Change } from "../../edits/change";
import type { ParkedSkill } from "../../store/parked";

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
  /** With the `id` of a plan, it refuses unless that plan is the last one. */
  | { action: "undo"; id?: string }
  /** Puts `skrt` where terminals outside the editor find it: by default in `~/.local/bin`. */
  | { action: "install-command"; folder?: string };

/** Plain data: the same object is previewed, applied, and recorded for undo. */
export interface Plan {
  id: string;
  action: PlanRequest["action"];
  request: PlanRequest;
  /** One line, such as "Park 3 skills in Claude Code". */
  title: string;
  /** With none, and no `runtime`, there is nothing to do, and `notes` say why. */
  steps: Step[];
  /** What happens to the copy of `skrt` under `~/.skrt` that hooks run. */
  runtime?: "install" | "remove";
  effects: Effect[];
  notes: string[];
  /** Why some agents are left out of the plan: a file of theirs must be left alone. The notes say so too. */
  failures: string[];
  /** For an undo: the record that it takes back. */
  undoes?: string;
}

export interface Step {
  op: "add" | "remove";
  claim: Claim;
  /** Those of the claim's changes that this step makes, or reverses. */
  changes: Change[];
  /** It mends a claim, or takes a mending back: the claim is on record both before and after. */
  mends?: boolean;
  /** It removes what is plainly ours, though the record of it was lost. */
  unrecorded?: boolean;
}

/** Something that we did and answer for, with the changes that make it so. `key` identifies it. */
export type Claim = SwitchClaim | PluginClaim | ShelfClaim | ConnectionClaim | CommandClaim;

interface ClaimBase {
  key: string;
  changes: Change[];
}

/** Where an agent's switch for a skill stands, as the stored state spells it. */
export type SwitchPosition = "on" | "name-only" | "off";

export interface SwitchClaim extends ClaimBase, ParkedSkill {
  kind: "parked" | "disabled";
  status: SwitchPosition;
  statusBefore: SwitchPosition;
  scope: Entry["scope"];
}

export interface PluginClaim extends ClaimBase {
  kind: "plugin";
  agent: string;
  id: string;
  /** The names of its entries that were not listed even while it was on. */
  unlisted: string[];
}

export interface ShelfClaim extends ClaimBase {
  /** `handed`: another program manages the skill, so the user takes it out there, and we route to its store. */
  kind: "shelved" | "handed";
  name: string;
  /** Where its `SKILL.md` is now. */
  path: string;
  /** The agents that used it, and are to get it back when a prompt needs it. */
  agents: string[];
  /** The agents in which it was disabled, and still is. */
  disabledIn: string[];
  /** How each agent that read it listed it. */
  entries: { agent: string; entry: Entry }[];
}

export interface ConnectionClaim extends ClaimBase {
  kind: "hook" | "router";
  agent: string;
}

interface CommandClaim extends ClaimBase {
  kind: "command";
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
  return plan.steps.length === 0 && !plan.runtime && !plan.undoes;
}

export function adding(claim: Claim): Step {
  return { op: "add", claim, changes: claim.changes };
}

export function removing(claim: Claim): Step {
  return { op: "remove", claim, changes: claim.changes };
}

export function agentsOf(claim: Claim): string[] {
  if ("agents" in claim) return claim.agents;
  return "agent" in claim ? [claim.agent] : [];
}

/** Whether the claim keeps skills out of a listing that are still to be routed. */
export function isParking(claim: Claim): claim is SwitchClaim | PluginClaim | ShelfClaim {
  return ["parked", "plugin", "shelved", "handed"].includes(claim.kind);
}

export function nameOf(claim: SwitchClaim | PluginClaim | ShelfClaim): string {
  return claim.kind === "plugin" ? claim.id : claim.name;
}

/** The hook never makes vectors, so whoever applies a plan that connects an agent finishes the index too. */
export function needsIndex({ action }: Plan): boolean {
  return action === "park" || action === "connect" || action === "repair";
}
