// The extension host and the report page load this file, so it imports only types.
import type { Entry } from "../agents/listing";
import type { Change } from "../edits/change";

/**
 * Changes to files that serve one purpose, and are made and reversed together. Patches are stored, so their keys must
 * not be renamed.
 */
export type Patch = SwitchPatch | PluginPatch | ShelfPatch | UnclaimedPatch | PlainPatch;

interface PatchBase {
  /** The agents that it is for, as the set-up names them. Only a move to the shelf has more than one. */
  agents: string[];
  /** A switch comes first, before what goes with it. */
  changes: Change[];
  /** The one project in which it applies. */
  project?: string;
  /** This identifies the project after a rename. It is added when the patch is stored. */
  projectId?: string;
  /** Whether that project's `.skrt.json` asks for it, and not the user's own set-up. */
  fromProjectFile?: boolean;
}

/** Where an agent's switch for a skill stands. */
export type SwitchPosition = "on" | "name-only" | "off";

/** Sets the switch of one skill. `unparked` lists it in one project, although it is parked in the others. */
export interface SwitchPatch extends PatchBase, Pick<Entry, "name" | "scope" | "plugin"> {
  kind: "parked" | "disabled" | "unparked";
  /** The real path of the `SKILL.md` when the patch was made. */
  path: string;
  position: SwitchPosition;
  positionBefore: SwitchPosition;
  /** Whether the switch affects this file alone, and not every skill of the name. */
  byPath?: boolean;
  /** The value that it gives the switch, where that has several. */
  setting?: string;
}

/** Switches a whole plugin off, or on again in one project. */
export interface PluginPatch extends PatchBase {
  kind: "plugin" | "unparked-plugin";
  name: string;
  /** The names of its entries that were not listed even while it was on. */
  unlisted: string[];
}

export interface ShelfPatch extends PatchBase {
  /** `managed`: another program manages the skill, so the user takes it out there, and we route to its store. */
  kind: "shelved" | "managed";
  name: string;
  /** Where its `SKILL.md` is now. */
  path: string;
  /** The ids of the agents in which it was disabled when it moved. */
  disabledIn: string[];
  /** How each agent that read it listed it, by the agent's id. */
  entries: { agent: string; entry: Entry }[];
}

/**
 * This patch changes nothing. It remembers the skills that were switched off when we found that our records had been
 * lost.
 */
interface UnclaimedPatch extends PatchBase {
  kind: "unclaimed";
  names: string[];
}

/** `budget` sets the size of a listing, `command` puts `skrt` on the PATH, and `wish` edits a set-up. */
interface PlainPatch extends PatchBase {
  kind: "hook" | "router" | "budget" | "command" | "wish";
}

export function isSwitch(patch: Patch): patch is SwitchPatch {
  return "position" in patch;
}

export function isShelf(patch: Patch): patch is ShelfPatch {
  return "entries" in patch;
}

export function isConnection({ kind }: Patch): boolean {
  return kind === "hook" || kind === "router";
}

/** Tells whether the patch keeps skills out of a listing that are still to be routed. */
export function isParking({ kind }: Patch): boolean {
  return kind === "parked" || kind === "plugin" || kind === "shelved" || kind === "managed" || kind === "budget";
}

/** Tells whether the patch lists in one project what is parked in the others. */
export function isUnparking({ kind }: Patch): boolean {
  return kind === "unparked" || kind === "unparked-plugin";
}

/** Returns `claude` for the profile `claude@~/work`. */
export function agentIdOf(profile: string): string {
  return profile.replace(/@.*/, "");
}

export function agentIdsOf({ agents }: Patch): string[] {
  return agents.map(agentIdOf);
}
