import type { Json } from "../base/json";
import type { Change, SettingChange } from "../edits/change";
import type { JsonSyntax } from "../edits/json-document";
import type { AgentContext } from "./context";
import type { Entry, Plugin } from "./listing";

/** How to change what one agent lists. It only describes changes: `parking` previews, applies and reverses them. */
export interface ControlAdapter {
  /**
   * This is absent when the agent has no switch that we can edit. With `project`, the switch must apply in that folder
   * alone.
   */
  switchSkill?(context: AgentContext, entry: Entry, mode: SwitchMode, project?: string): Switch | Refusal;
  /**
   * Only an agent whose switch cannot affect a plugin's skills has this. `alsoStops` names what else the plugin brings.
   */
  switchPlugin?(
    context: AgentContext,
    plugin: Plugin,
    mode: "park" | "unpark",
    project?: string,
  ): { changes: Change[]; alsoStops: string[] } | Refusal;
  /** Returns the agent's own setting that keeps its listing within this many tokens: the set-up's `listing_tokens`. */
  limitListing?(context: AgentContext, tokens: number): Change | undefined;
  /** Says which of its settings files the agent skips whole, and why. Nothing that we wrote there would have an effect. */
  skippedSettings?(context: AgentContext): string | undefined;
  /** Returns what lets the model run commands that start with these words without asking. */
  allowCommands?(context: AgentContext, commands: readonly string[]): Change[];
  /** Returns the changes that let the model read a folder without asking. */
  allowReading?(context: AgentContext, folder: string): Change[];
  /** Returns where the router skill goes. */
  skillsFolder(context: AgentContext): string;
  /** The ids of all agents that read `skillsFolder`, its owner first, where there are several. */
  skillsFolderReaders?: string[];
  /** Whether it lists both of two skills with one name, and so each router skill that it finds. */
  listsNamesakes?: boolean;
  installHook(context: AgentContext, command: HookCommand): Change[];
  /** Says which setting switches all of the agent's hooks off. */
  hooksOff?(context: AgentContext): Promise<string | undefined>;
  /** Returns why an installed hook will not run until the user acts. */
  hookObstacle?(context: AgentContext, command: HookCommand): Promise<string | undefined>;
  /** Returns what else happens when the hook is removed. */
  hookRemovalNote?(context: AgentContext, command: HookCommand): Promise<string | undefined>;
  /** Returns the folders into which the hook has copied skills. They are deleted when the agent is disconnected. */
  skillCopies?(context: AgentContext): string[];
  /** The agent does not promise to pass on what a hook says. */
  bestEffort?: boolean;
  /** A note for the user when the hook is installed. */
  hookNote?: string;
  /** The agent's own command that shows the size of its listing. */
  confirmWith?: string;
}

/**
 * `hide` differs from `park` only where parking leaves the name listed. `unpark` lists a skill in one project, although
 * the user's own settings switch it off.
 */
export type SwitchMode = "park" | "hide" | "disable" | "unpark";

export interface Refusal {
  /** The reason, in words that follow "because". */
  refusal: string;
  /** What to type instead, for a terminal. */
  hint?: string;
}

export interface Switch {
  /** The switch itself comes first. */
  changes: Change[];
  position: "on" | "name-only" | "off";
  /** Why it has no effect in this working folder, in words that follow "because". It still applies elsewhere. */
  overruled?: string;
  /** Whether it affects this one skill, and not every skill of the name. */
  byPath?: boolean;
  /** What `Entry.setting` will be. */
  setting?: string;
}

/** What an agent runs on each prompt. */
export interface HookCommand {
  /** The command as a shell line. */
  line: string;
  /** An agent that might pick Git Bash for the line must be told to use this shell. */
  shell?: "powershell";
  /** The program and its arguments, for code of ours that starts it with no shell. */
  argv: string[];
}

export const HOOK_TIMEOUT_SECONDS = 5;

export const NO_PROJECT_SWITCH: Refusal = { refusal: "that agent has no switch for one project" };

/** Returns the switch of an agent that keeps a list of disabled names. A project's list can only add to the user's. */
export function listAsDisabled(
  list: Pick<SettingChange, "file" | "syntax" | "at">,
  entry: Entry,
  mode: SwitchMode,
): Switch | Refusal {
  if (mode === "unpark") return { refusal: "a project cannot switch on what your own settings switch off there" };
  return { position: "off", changes: [{ kind: "item", ...list, value: entry.name }] };
}

/** Our entry in an agent's list of hooks for one event. It goes last, so that the others keep their places. */
export function hookEntry(file: string, syntax: JsonSyntax, event: string, value: Json): SettingChange {
  return { kind: "item", file, syntax, at: ["hooks", event], value };
}

/** Quotes text as one word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Memoises `read`, because a plan asks once for each skill and the settings are the same each time. */
export function oncePerPlan<T>(read: (context: AgentContext) => T): (context: AgentContext) => T {
  const known = new WeakMap<AgentContext["reader"], T>();
  return (context) => {
    if (!known.has(context.reader)) known.set(context.reader, read(context));
    return known.get(context.reader) as T;
  };
}
