import type { Entry } from "../agents/listing";
import type { Host } from "../base/host";
import { DAY_MS, WEEK_MS } from "../base/time";
import type { InlinedUse } from "./inlined";
import { entryMatcher } from "./match-entry";
import { eachRow, type UsageState } from "./state";

const RECENT_DAYS = 30;

export interface SkillUsage {
  uses: number;
  /** Uses in the last 30 days. */
  recentUses: number;
  lastUsed: number | null;
  /** This is null where the agent's history cannot tell. */
  tokens7d: number | null;
}

/** Adds up the stored counts for each entry, in order. */
export function tally(
  host: Host,
  state: UsageState & { inlined: InlinedUse[] },
  entries: readonly Entry[],
  withTokens: boolean,
): SkillUsage[] {
  const now = host.now();
  // Most agents have no history, and then the entries need not be indexed.
  const entryFor = entryMatcher(
    host,
    state.counters.length + state.subjects.length + state.inlined.length > 0 ? entries : [],
  );
  const tallies = new Map<Entry | undefined, SkillUsage>(
    entries.map((entry) => [entry, { uses: 0, recentUses: 0, lastUsed: null, tokens7d: withTokens ? 0 : null }]),
  );
  // What the agent's counters hold beyond the uses that we have seen for ourselves.
  const unseen = new Map<Entry | undefined, { uses: number; lastUsed: number }>();
  for (const { name, total, lastUsed } of state.counters) {
    const entry = entryFor({ name });
    const known = unseen.get(entry) ?? { uses: 0, lastUsed };
    unseen.set(entry, { uses: known.uses + total, lastUsed: Math.max(known.lastUsed, lastUsed) });
  }

  const addUses = (usage: SkillUsage | undefined, uses: number, at: number) => {
    if (!usage) return;
    usage.uses += uses;
    if (at >= now - RECENT_DAYS * DAY_MS) usage.recentUses += uses;
    usage.lastUsed = Math.max(at, usage.lastUsed ?? at);
  };
  for (const { path, uses, at } of state.inlined) addUses(tallies.get(entryFor({ path })), uses, at);
  for (const subject of state.subjects) {
    const entry = entryFor(subject);
    const usage = tallies.get(entry);
    // A counter goes by name, so it also includes other projects' skills of that name.
    const counter = unseen.get(entry?.reason === "shadowed" || !entry ? entryFor({ name: subject.name }) : entry);
    eachRow(subject.uses, (_id, at, counted) => {
      if (counter) counter.uses -= counted;
      addUses(usage, 1, at);
    });
    eachRow(subject.spends, (_id, at, tokens) => {
      if (usage && at >= now - WEEK_MS) usage.tokens7d = (usage.tokens7d ?? 0) + tokens;
    });
  }

  for (const [entry, counter] of unseen) {
    const usage = tallies.get(entry);
    if (!usage) continue;
    usage.uses += Math.max(counter.uses, 0);
    if (usage.uses === 0) continue;
    usage.lastUsed = Math.max(counter.lastUsed, usage.lastUsed ?? 0) || null;
    if (counter.lastUsed >= now - RECENT_DAYS * DAY_MS) usage.recentUses ||= 1;
  }
  return [...tallies.values()];
}
