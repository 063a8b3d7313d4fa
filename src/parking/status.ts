import type { Host } from "../store/host";

export interface ConnectionStatus {
  agent: string;
  title: string;
  connected: boolean;
  /** The agent does not promise to pass on what a hook says. */
  bestEffort: boolean;
  /** When the hook last ran, in epoch milliseconds. */
  lastRun: number | null;
  /** Skills, shelved skills and plugins. */
  parked: number;
  drift: Drift[];
}

/** A difference between what we did and what the files say now. */
export interface Drift {
  kind: "hook" | "router" | "launcher" | "approval" | "deleted" | "switched" | "unreadable";
  /** A whole sentence. */
  message: string;
  /** The command that mends it, as a `repair` plan does. Absent when only the user can. */
  command?: string;
  /** Parked skills have lost a way back. */
  strands: boolean;
}

/** One row for each agent named, or by default each that is found or connected. */
export async function connectionStatus(_host: Host, _agents: readonly string[] = []): Promise<ConnectionStatus[]> {
  return [];
}
