import type { Json } from "../base/json";
import type { JsonSyntax } from "./json-document";

/** One reversible change that we make outside our own folder. Changes are stored, so their keys must not be renamed. */
export type Change = SettingChange | FileChange | MoveChange;

/** Sets one key, or adds one item to a list, in another program's settings. */
export interface SettingChange {
  kind: "key" | "item";
  file: string;
  /** What the file's own program accepts. TOML takes only items, as `[[tables]]`. */
  syntax: JsonSyntax | "toml";
  /** The path of the key, or of the list. */
  at: string[];
  value: Json;
  /** The text of the value that this replaced: the key's earlier value, or an older hook of ours. */
  earlier?: string;
  /**
   * This is set when we have no record of adding the setting. Removing it then also removes every container that it
   * leaves empty.
   */
  prunes?: boolean;
  /**
   * This is set for rules where the last match wins. The key then goes last, and a plain `"allow"` above it becomes
   * `{"*": "allow"}`.
   */
  ordered?: boolean;
  /** Where an ordered key stood before. */
  earlierIndex?: number;
  /** What a new file starts with. */
  seed?: Json;
  /**
   * The indexes that the setting and each container above it had when it was removed, so that undo puts it back there.
   */
  positions?: number[];
}

/** A whole file of our own. */
export interface FileChange {
  kind: "file";
  file: string;
  text: string;
  executable?: boolean;
  /** The text that it replaced. */
  earlier?: string;
  /** An older text of ours, which may be overwritten or removed. Any other text is the user's. */
  supersedes?: string;
}

export interface MoveChange {
  kind: "move";
  from: string;
  to: string;
  /** When a link is moved, these are its target as written, and the folder that the link on the shelf leads to. */
  link?: { written: string; shelved: string };
}

/** A container or file that we made, or found empty, to hold our settings. It is restored once they are all removed. */
export interface Scaffold {
  /** An empty path stands for the file itself. */
  at: string[];
  /** Its value when none of our settings is in it. */
  bare: Json;
  /** Its earlier text, if it existed. */
  was?: string;
}

/** One file in memory. `add` and `remove` return the change with what its reversal needs. */
export interface Editor<Kind = SettingChange> {
  has(change: Kind): boolean;
  add(change: Kind): Kind;
  /** Returns undefined if there was nothing of ours to remove. */
  remove(change: Kind): Kind | undefined;
  /** Returns undefined if the file should not exist. */
  text(): string | undefined;
}

/** Tells our router skill and our own hook files from the user's files of the same name. */
export function runsLauncher(text: string): boolean {
  return /\.skrt[\\/]+bin[\\/]+skrt\b/.test(text);
}

/** Recognises the hook command of the first release, from any machine: the launcher's full path, and nothing more. */
export function isOlderHook(command: string): boolean {
  const program = /^(.*)[\\/]\.skrt[\\/]bin[\\/]skrt(?:\.cmd)?['"]? hook --agent \w+$/.exec(command)?.[1];
  return program !== undefined && /^(cmd(\.exe)? \/d \/c call |'|\/\S*$)/.test(program);
}
