// The words for a skill's state in one agent. The hook and the report page load this file, so it imports nothing.

/** How a skill appears in a listing: with its whole description, with part of it, by name alone, or not at all. */
export type Shown = "full" | "cut" | "name" | "absent";

/**
 * Why a skill is not shown in full.
 * - `budget`: the agent had no room for it.
 * - `parked`: we took it out.
 * - `disabled`: the user or the author took it out.
 * - `shadowed`: another skill of that name wins.
 * - `dormant`: the agent lists it only once some condition holds.
 * - `unreadable`: the agent cannot make sense of the file.
 */
export type Reason = "budget" | "parked" | "disabled" | "shadowed" | "dormant" | "unreadable";

export interface Visibility {
  shown: Shown;
  /** The reason is null for a skill that is shown in full. */
  reason: Reason | null;
}

/** What an agent's own files decide, before its budget. They cannot tell parked from disabled: `Parked` can. */
export interface EntryVisibility extends Visibility {
  reason: Exclude<Reason, "budget" | "parked"> | null;
  /** The agent's switch for the skill, the switch for its plugin, or the skill's own front matter. */
  disabledBy?: "switch" | "plugin" | "author";
}

// Each value names `disabledBy`, so that spreading one over an entry replaces its whole visibility.
export const FULL = { shown: "full", reason: null, disabledBy: undefined } as const;
export const NAME_ONLY = { shown: "name", reason: "disabled", disabledBy: "switch" } as const;
export const SWITCHED_OFF = { shown: "absent", reason: "disabled", disabledBy: "switch" } as const;
export const PLUGIN_OFF = { shown: "absent", reason: "disabled", disabledBy: "plugin" } as const;
export const AUTHOR_OFF = { shown: "absent", reason: "disabled", disabledBy: "author" } as const;
export const DORMANT = { shown: "absent", reason: "dormant", disabledBy: undefined } as const;
export const SHADOWED = { shown: "absent", reason: "shadowed", disabledBy: undefined } as const;
export const UNREADABLE = { shown: "absent", reason: "unreadable", disabledBy: undefined } as const;

/**
 * Tells whether the agent lists the skill, or would if it had room. The model can then load it in the agent's usual
 * way.
 */
export function isListed({ shown, reason }: Visibility): boolean {
  return shown !== "absent" || reason === "budget";
}

/** Tells whether the agent reads the file and no other skill takes its name. */
export function isLoaded({ reason }: Visibility): boolean {
  return reason !== "shadowed" && reason !== "unreadable";
}

/** Returns one word for a visibility, where there is no room for both. Whatever the budget did counts as `cut`. */
export function visibilityWord({ shown, reason }: Visibility): VisibilityWord {
  if (reason === "budget") return "cut";
  return reason ?? (shown === "absent" ? "absent" : "full");
}

export type VisibilityWord = Exclude<Shown | Reason, "name" | "budget">;
