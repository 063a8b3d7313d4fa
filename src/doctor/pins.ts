import type { Agent } from "../agents/agent";
import type { Host } from "../base/host";
import type { Catalog } from "../catalog/catalog";
import { isRouterSkill } from "../setup/parked";
import { readUsage } from "../usage/usage";

const MAX_SUGGESTIONS = 7;
/** A use in the last 30 days counts this many times, so that today's habits beat last year's. */
const RECENT_WEIGHT = 3;

export interface PinSuggestion {
  name: string;
  relevance: number;
  uses: number;
  /** The titles of the agents that used it. */
  agents: string[];
  lastUsed: number | null;
}

/** Returns the installed skills that these agents use most, leaving out those pinned already. */
export async function mostUsed(
  host: Host,
  catalog: Catalog,
  agents: Agent[],
  pinned: readonly string[],
): Promise<PinSuggestion[]> {
  const pins = new Set(pinned.map((pin) => pin.toLowerCase()));
  const candidates = catalog
    .skills()
    .filter(
      ({ name, folder }) => !isRouterSkill(name) && !pins.has(name.toLowerCase()) && !pins.has(folder.toLowerCase()),
    );
  const names = new Map(candidates.map(({ realPath, name }) => [realPath, name]));
  const suggestions = new Map<string, PinSuggestion>();
  for (const agent of agents) {
    const { entries } = await catalog.inventory(agent.id);
    const usage = (await readUsage(host, agent)).of(entries);
    for (const [index, { uses, recentUses, lastUsed }] of usage.entries()) {
      const name = names.get(entries[index]?.realPath ?? "");
      if (!name || uses === 0) continue;
      const known = suggestions.get(name) ?? { relevance: 0, uses: 0, agents: [], lastUsed };
      suggestions.set(name, {
        name,
        relevance: known.relevance + uses + (RECENT_WEIGHT - 1) * recentUses,
        uses: known.uses + uses,
        agents: [...new Set([...known.agents, agent.title])],
        lastUsed: Math.max(known.lastUsed ?? 0, lastUsed ?? 0) || null,
      });
    }
  }
  return [...suggestions.values()]
    .sort((a, b) => b.relevance - a.relevance || (b.lastUsed ?? 0) - (a.lastUsed ?? 0))
    .slice(0, MAX_SUGGESTIONS);
}
