import type { Agent } from "../agents/agent";
import type { Entry, Inventory, Renderer } from "../agents/listing";
import type { Host } from "../store/host";
import type { Effect } from "./plan";

export const DEFAULT_UNUSED_DAYS = 30;

export interface UnusedQuestion {
  agent: Agent;
  inventory: Inventory;
  render: Renderer;
  pinned: readonly string[];
  days: number;
  /** Since when this agent's history is known, in epoch milliseconds. */
  historySince: number | null;
  lastUsed(entry: Entry): number | null;
}

export interface UnusedAnswer {
  entries: Entry[];
  /** Why none can be picked: no switch, or too little history. */
  obstacle?: string;
  effect: Effect;
}

/** What `park --unused` parks in one agent, and what that saves. */
export async function pickUnused(_host: Host, _question: UnusedQuestion): Promise<UnusedAnswer> {
  throw new Error("Not built yet");
}
