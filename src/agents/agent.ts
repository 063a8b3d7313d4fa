import type { AgentContext } from "./context";
import type { ControlAdapter } from "./control";
import type { HistoryAdapter } from "./history";
import type { HookAdapter } from "./hook";
import type { ListingAdapter } from "./listing";

/**
 * The facts about a coding agent that are always loaded. Every command loads them for every agent, so they must import
 * nothing heavy.
 */
export interface AgentBasics {
  id: string;
  title: string;
  /** Returns the agent's own folder. The agent counts as found when it exists. */
  homeFolder(context: AgentContext): string;
  hook: HookAdapter;
  /** Whether its switch takes a path, and so does not affect another skill of the same name. */
  switchesByPath?: boolean;
  /** Whether its switch cannot affect a plugin's skills, so that they are parked by switching the plugin off. */
  switchesWholePlugins?: boolean;
  /** The ids of other agents whose switches take skills out of this agent's listing too. */
  obeys?: string[];
}

/** An agent's other adapters load on demand, because a command needs only one or two of them. */
export interface Agent extends AgentBasics {
  listing(): Promise<ListingAdapter>;
  history(): Promise<HistoryAdapter>;
  control(): Promise<ControlAdapter>;
}
