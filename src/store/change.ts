import type { Json } from "./json-document";

/** One reversible thing that we do outside our own folder. Plain data. */
export type Change = SettingChange | FileChange | MoveChange;

/** Sets one key, or adds one item to a list, in another program's settings. */
export interface SettingChange {
  kind: "key" | "item";
  file: string;
  /** `json` is strict: its program would skip a file with a comment. TOML takes only items, as `[[tables]]`. */
  syntax: "json" | "jsonc" | "toml";
  /** The key, or the list. */
  at: string[];
  value: Json;
  /** The key's value before ours, as it was written. */
  earlier?: string;
  /** For rules where the last match wins: the key goes last, and a plain `"allow"` above it becomes `{"*": "allow"}`. */
  ordered?: boolean;
  /** Where an ordered key stood before. */
  earlierIndex?: number;
  /** What a new file starts with. */
  seed?: Json;
  /** Where it and each container above it stood when it was taken out, so that undo puts it back there. */
  positions?: number[];
}

/** A whole file of our own. */
export interface FileChange {
  kind: "file";
  file: string;
  text: string;
  executable?: boolean;
}

export interface MoveChange {
  kind: "move";
  from: string;
  to: string;
  /** For a link: its target as written, and the folder that the link on the shelf leads to. */
  link?: { written: string; shelved: string };
}
