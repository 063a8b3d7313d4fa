import type { AgentContext } from "./context";
import type { ControlAdapter } from "./control";
import type { HistoryAdapter } from "./history";
import type { HookAdapter } from "./hook";
import type { ListingAdapter } from "./listing";

/** One coding agent. Each side of it loads on demand, because a command needs only one or two of them. */
export interface Agent {
  id: string;
  title: string;
  /** The agent's own folder. The agent counts as found when it exists. */
  homeFolder(context: AgentContext): string;
  listing(): Promise<ListingAdapter>;
  history(): Promise<HistoryAdapter>;
  control(): Promise<ControlAdapter>;
  hook(): Promise<HookAdapter>;
}
