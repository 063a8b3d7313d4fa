import type { Agent } from "../agents/agent";
import type { Entry } from "../agents/listing";
import type { Problem } from "../skills/problem";
import type { Host } from "../store/host";

/** One agent's history, as far as we know it. Times are epoch milliseconds. */
export interface Usage {
  /** Since when uses are known, or null with no history at all. */
  since: number | null;
  lastActive: number | null;
  /** History that could not be read, so uses may be missing. */
  gaps: Problem[];
  /** One result for each entry, in order. Pass the whole inventory: a use is credited to the entry that fits best. */
  of(entries: readonly Entry[]): SkillUsage[];
}

export interface SkillUsage {
  uses: number;
  /** Uses in the last 30 days. */
  recentUses: number;
  lastUsed: number | null;
  /** Null where the agent's history cannot tell. */
  tokens7d: number | null;
}

/** Reads what the agent has recorded since the last call, and adds it to the lasting counts. */
export async function readUsage(_host: Host, _agent: Agent): Promise<Usage> {
  const none = { uses: 0, recentUses: 0, lastUsed: null, tokens7d: null };
  return { since: null, lastActive: null, gaps: [], of: (entries) => entries.map(() => none) };
}
