import type { Host } from "../base/host";
import { isListed, type Visibility } from "./visibility";

/** How one agent talks to a prompt hook, and how its model can reach a skill that it does not see. */
export interface HookAdapter {
  /** Tells whether another agent, which has a hook of its own, is running this agent's hook. */
  isForeign?(env: Host["env"], input: Record<string, unknown>): boolean;
  /** Whether its listing has no budget that we know of, so that only parking hides a skill. */
  listsEverything?: boolean;
  /** Returns where the session started, if the `cwd` that the agent sends follows its shell around. */
  projectFolder?(env: Host["env"]): string | undefined;
  /** Returns the skills that the user asked for by name, in a form that the agent ignores once they are parked. */
  typedNames?(prompt: string): string[];
  /** Matches what the agent writes into a transcript when it replaces the conversation with a summary. */
  compactionMark?: RegExp;
  loadMethod(skill: HiddenSkill, event: PromptEvent): LoadMethod;
  reply(text: string): object;
}

export interface PromptEvent {
  prompt: string;
  session?: string;
  cwd?: string;
  transcript?: string;
  model?: string;
}

/** A skill that an agent may use but cannot see in full. */
export interface HiddenSkill extends Visibility {
  name: string;
  /** The path as the agent knows it, with links unresolved. */
  path: string;
  realPath: string;
  /** Its folder has left the agent's skills folders. */
  moved?: boolean;
}

/**
 * How the model can load a hidden skill. `tool` is the agent's tool that does it, in words that can open a sentence.
 */
export type LoadMethod =
  | { by: "name"; tool: string }
  | { by: "path"; tool: string; path: string }
  | { by: "copy"; tool: string; into: string }
  | { by: "inline" };

export function nestedReply(hookEventName: string): HookAdapter["reply"] {
  return (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
}

export function flatReply(additionalContext: string): object {
  return { additionalContext };
}

/** Some agents read inside their skills folders freely, but ask before following a link out of them. */
export function readUnlessLinked(readTool: string): HookAdapter["loadMethod"] {
  return (skill) => {
    const { moved, path, realPath } = skill;
    if (isListed(skill)) return { by: "name", tool: "the skill tool" };
    return !moved && path === realPath ? { by: "path", tool: readTool, path } : { by: "inline" };
  };
}
