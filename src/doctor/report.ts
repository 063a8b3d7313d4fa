import type { Entry, Listing, Scope } from "../agents/listing";
import type { Visibility } from "../agents/visibility";
import type { Problem } from "../base/errors";
import type { OfferCounts, OffersReport } from "./offers-report";

/** What `skrt doctor` and the report page show. Times are epoch milliseconds. */
export interface DoctorReport {
  /** The agent used most recently comes first. */
  agents: AgentReport[];
  madeAt: number;
}

export interface AgentReport {
  agent: string;
  title: string;
  /** The version in use, where the agent's files tell it, and the newest that our rules were checked against. */
  version: { inUse: string | null; checked: string; isNewer: boolean } | null;
  listing: ListingTotals;
  /** Every entry that the agent finds, listed or not, in its own order. */
  skills: SkillRow[];
  /** `since` is null with no history at all: nothing can then be called unused. */
  history: { since: number | null; lastActive: number | null; gaps: Problem[] };
  /** What `park --unused` would take, by real path, and what that would save. It is null when it would take nothing. */
  unused: (Saving & { paths: string[] }) | null;
  /** Enabled plugins none of whose skills has been used, the costliest first. */
  unusedPlugins: { id: string; skills: number; tokens: number }[];
  /** Listed skills that are identical, or that share a name. */
  duplicates: { name: string; paths: string[]; identical: boolean }[];
  /** Listed skills whose descriptions compete for the same requests. */
  competing: CompetingGroup[];
  hook: { connected: boolean; lastRan: number | null };
  /** This is null until the hook has received a prompt. */
  offers: OffersReport | null;
  /** Settings files that the agent cannot use, which may explain a surprising listing. */
  problems: Problem[];
  /** Where the agent's files no longer match what we set. */
  drift: Advice[];
  advice: Advice[];
}

export interface CompetingGroup {
  /** The most used comes first. */
  skills: SkillRow[];
  /** Words that the closest two of them share. */
  words: string[];
}

export interface ListingTotals extends Omit<Listing, "rows"> {
  /** Skills whose description the budget shortened or dropped. */
  descriptionsCut: number;
  /** Skills that the budget left out altogether. */
  leftOut: number;
}

export interface SkillRow extends Visibility {
  name: string;
  description: string;
  kind: Entry["kind"];
  /** The file as the agent knows it. It is empty, like `realPath`, for a built-in without a file. */
  path: string;
  realPath: string;
  scope: Scope;
  plugin?: string;
  /**
   * Where it comes from, as shown to the user: a skills folder such as `~/.claude/skills`, a plugin's id, or
   * `built-in`.
   */
  source: string;
  /** More about the reason, for people. */
  note?: string;
  /** Whether it is our own router skill. */
  ours: boolean;
  parked: boolean;
  /** Whether it can be parked singly: by the agent's switch or, where there is none, by moving it. */
  parkable: boolean;
  /** What its entry costs on every turn. */
  tokens: number;
  /** The tokens spent while it was in use in the last 7 days, or null where the agent's history cannot tell. */
  tokens7d: number | null;
  uses: number;
  /** Uses in the last 30 days. */
  recentUses: number;
  lastUsed: number | null;
  /** How often the hook has offered it to this agent, and what came of that. */
  offered: OfferCounts;
}

/**
 * A listing before and after a change. It saves `tokensBefore - tokensAfter`, which can be nothing while over budget.
 */
export interface Saving {
  tokensBefore: number;
  tokensAfter: number;
  descriptionsBack: number;
}

export interface Advice {
  kind:
    | "repair"
    | "park-fit"
    | "park-unused"
    | "park-plugin"
    | "park-rivals"
    | "unpark"
    | "disable"
    | "budget"
    | "connect"
    | "note";
  /** The plugin's id or the skills' real paths, for advice that names any. */
  targets?: string[];
  message: string;
  /** The `skrt` command that acts on it. */
  command?: string;
}
