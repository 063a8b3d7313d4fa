import type { AgentContext } from "./context";

/** Where an agent records its sessions, and how a use of a skill looks there. */
export interface HistoryAdapter {
  /** Whether the agent records which skill each reply's tokens were spent on. */
  attributesTokens?: boolean;
  transcripts?(context: AgentContext): Transcripts;
  stores?(context: AgentContext): HistoryStore[];
}

/** JSON Lines files that the agent appends to. */
export interface Transcripts {
  /** Each is a folder, then the way down from it: `*` is any folder, and `**` any depth. */
  places: [root: string, ...steps: string[]][];
  /**
   * Only a line that holds one of these is parsed. The search jumps between occurrences of a marker's first
   * character, so one that starts with a rare character and is under eight bytes long is ten times faster to find.
   */
  markers: string[];
  read(line: unknown, log: TranscriptLog): void;
  /** Filters the files of a folder that holds other programs' sessions too. */
  accepts?(path: string): boolean;
  /** Returns a transcript's working folder, for an agent whose transcripts do not record it. */
  projectOf?(path: string): string | undefined;
}

/** History that is not a transcript, such as a database or counters. It is read again whenever it changes. */
export interface HistoryStore {
  /** The store itself, then any file that changes with it. */
  files: [path: string, ...companions: string[]];
  /** Throws when it cannot be read. The `bookmark` is what the last read returned, or 0. */
  read(log: HistoryLog, bookmark: number): number;
}

/** One load of a skill. It has a name, a path or both. */
export interface Use {
  /** Reports that share an id are one use, and add to each other. It must survive a fork of the session. */
  id: string;
  at: number;
  name?: string;
  /** The path of the `SKILL.md`, as the agent wrote it. */
  path?: string;
  /** Whether the agent's own counter includes it. */
  counted?: boolean;
  /** The id of its session, as the agent's hook is given it. A transcript's reader fills it in. */
  session?: string;
}

/** Everything here may be reported any number of times. */
export interface HistoryLog {
  use(use: Use): void;
  /** Takes back a use whose call turned out to have failed. */
  retract(id: string): void;
  /** Records the tokens of one reply that the agent attributes to a skill. */
  spend(spend: { id: string; at: number; name: string; tokens: number }): void;
  /** Records the agent's own running total for a skill. */
  counter(name: string, total: number, lastUsed: number): void;
  /** Records that the history goes back at least this far. */
  coversSince(at: number): void;
  /** Records that the agent has worked in this folder. */
  project(folder: string | undefined): void;
  /** Records that the history holds this session, so a skill with no use in it was not loaded there. */
  session(session: { id: string; project?: string; began?: number; written: number }): void;
}

export interface TranscriptLog extends Pick<HistoryLog, "use" | "retract" | "spend"> {
  /** The line's time, or its file's when it has none. */
  readonly at: number;
  /** Names the line, for agents that give it no id. */
  readonly position: string;
  /** What an adapter needs to remember from earlier lines of the file. It is stored, so it may hold only ids and counts. */
  readonly memory: Record<string, string | number>;
  /** Keeps uses until their outcome is known. Later lines that contain `key` are parsed, marker or not. */
  addPending(key: string | undefined, uses: Use[]): void;
  /** Removes and returns the uses kept under `key`. */
  takePending(key: string | undefined): Use[];
  /** The uses that await their outcome, by key, oldest first. */
  readonly expected: ReadonlyMap<string, { uses: Use[] }>;
}
