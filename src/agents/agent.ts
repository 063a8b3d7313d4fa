import type { AgentContext } from "./context";
import type { ControlAdapter } from "./control";
import type { HistoryAdapter } from "./history";
import type { HookAdapter } from "./hook";
import type { ListingAdapter } from "./listing";

/** What is known of a coding agent at once. Every command loads this for every agent, so it must import nothing heavy. */
export interface AgentBasics {
  id: string;
  title: string;
  /** The agent's own folder. The agent counts as found when it exists. */
  homeFolder(context: AgentContext): string;
  hook: HookAdapter;
  /** Its switch takes a path, and so does not reach another skill of the same name. */
  switchesByPath?: boolean;
  /** Its switch does not reach a plugin's skills, so they are parked by switching the plugin off. */
  switchesWholePlugins?: boolean;
  /** The ids of other agents whose switches take skills out of this agent's listing too. */
  obeys?: string[];
}

/** The other sides of an agent load on demand, because a command needs only one or two of them. */
export interface Agent extends AgentBasics {
  listing(): Promise<ListingAdapter>;
  history(): Promise<HistoryAdapter>;
  control(): Promise<ControlAdapter>;
}
