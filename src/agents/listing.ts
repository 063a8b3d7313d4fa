import type { Problem } from "../base/errors";
import type { Documents } from "../skills/documents";
import type { WalkRules } from "../skills/walk";
import type { ParsedSkill, SkillFile } from "./common/parsed-skill";
import type { AgentContext } from "./context";
import type { EntryVisibility, Visibility } from "./visibility";

/** Which skills an agent finds, and what it sends to its model about them. */
export interface ListingAdapter {
  /** This loads on demand, because rendering a cached inventory needs no parser. */
  discovery(): Promise<Discovery>;
  inventory(context: ScanContext): Promise<Inventory>;
  /** Resolves the model, budget and built-ins once. The renderer is pure, so what-if listings are cheap. */
  renderer(context: AgentContext, inventory: Inventory, options: { model?: string }): Renderer;
  /** This is absent for an agent whose files do not tell its version. */
  release?: Release;
}

export interface Release {
  /** The newest version whose listing was checked against these rules. */
  checked: string;
  inUse(context: AgentContext): string | undefined;
}

export interface Discovery {
  rules: SkillRules;
  /**
   * Finds the skills, and applies precedence and switches. The result is cached, so it must not depend on files that
   * change each turn.
   */
  inventory(context: ScanContext): Inventory;
}

export interface SkillRules {
  /** How the agent searches below a skills folder. */
  walk: WalkRules;
  /** Whether it skips a `SKILL.md` that is itself a link. */
  skipsLinkedFiles?: boolean;
  /** Whether two skills of one name are both listed. */
  listsNamesakes?: boolean;
  /** Returns what it makes of one `SKILL.md`. */
  read(file: SkillFile): ParsedSkill;
}

export interface ScanContext extends AgentContext {
  documents: Documents;
}

export type Scope = "user" | "project" | "plugin" | "admin" | "builtin";

/** Everything that one agent finds on disk. It is cached, so it must be plain data. */
export interface Inventory {
  /** The entries are in the agent's order of discovery, whether it lists them or not. */
  entries: Entry[];
  /** The skills folders that it searches, existing or not, apart from those of plugins. */
  roots: { path: string; scope: Scope }[];
  plugins: Plugin[];
  problems: Problem[];
  /** What the renderer needs from settings that are slow to parse. */
  settings?: Record<string, string | number | string[] | undefined>;
}

export interface Entry extends EntryVisibility {
  /** The name that the agent lists, and that its switch takes. */
  name: string;
  /** Another name that the agent accepts for it. */
  alias?: string;
  /** The description as this agent reads it, before any budget. */
  description: string;
  /** Only an agent that keeps `when_to_use` apart from the description sets this. */
  whenToUse?: string;
  kind: "skill" | "command";
  /**
   * The file as the agent knows it, with links unresolved. It is empty, like `realPath`, for a built-in without a file.
   */
  path: string;
  realPath: string;
  scope: Scope;
  /** The `Plugin.id` that it came with. */
  plugin?: string;
  /** The plugin's folder that was searched for it. */
  pluginRoot?: string;
  /** The value of the agent's switch for it, where that has more than two. */
  setting?: string;
  /** It is listed, but with other text in place of the description that its author wrote. */
  misread?: boolean;
  /** Why it is not shown in full, for people. */
  note?: string;
}

export interface Plugin {
  /** The id as the agent's settings spell it, such as `tools@market`. */
  id: string;
  path: string;
  enabled: boolean;
}

/** Lists these entries, plus any built-ins that only the renderer knows. Change their visibility, or add one, to ask "what if". */
export type Renderer = (entries: readonly Entry[], whatIf?: WhatIf) => Listing;

export interface WhatIf {
  /** Another value for the setting that `ControlAdapter.limitListing` writes, or null for none. */
  budgetSetting: unknown;
}

export interface Listing {
  /**
   * The entries as the agent sends them. A built-in whose words we have not seen is left out where the text is exact
   * (Claude Code, Codex), and is a stand-in of the same size elsewhere. Every figure counts it either way.
   */
  text: string;
  /** What was assumed or cannot be known, for people. */
  notes?: string[];
  /** The size by the agent's own way of counting. */
  tokens: number;
  /** What it would cost with no budget. */
  uncutTokens: number;
  budgetTokens: number | null;
  /** The setting at which nothing would be cut, when something is and a setting can help. */
  budgetAdvice?: string;
  /** A sentence for the user, if the agent sends no descriptions however much room it has. */
  withheld?: string;
  /** A sentence for the user, if a transcript contradicts our rules and the listing follows the transcript. */
  changed?: string;
  estimated: boolean;
  /** The model assumed, and where that came from, for people. */
  model: { name: string; source: string } | null;
  /** There is one row for each entry given, in that order, and then one for each built-in that the renderer added. */
  rows: ListingRow[];
}

export interface ListingRow extends Visibility {
  entry: Entry;
  /** Its line, for an agent whose transcripts hold the listing to compare it with. */
  text?: string;
  /** What is sent of a description that the agent shortens, by a cap or by its budget. */
  sentDescription?: string;
  tokens: number;
}

export function listingAdapter(
  renderer: ListingAdapter["renderer"],
  discovery: ListingAdapter["discovery"],
  release?: Release,
): ListingAdapter {
  return { renderer, discovery, release, inventory: async (context) => (await discovery()).inventory(context) };
}
