import { lastValueAt, namedModel, positive, type Settings } from "../common/settings";
import type { AgentContext } from "../context";
import type { Listing } from "../listing";
import { mergedTable } from "./settings";

export interface Budget {
  model: NonNullable<Listing["model"]>;
  /** The budget is measured in columns of display width. */
  characters: number;
  charactersPerToken: number;
  /** Returns the characters that another value of the fraction would allow. */
  charactersWith(fraction: unknown): number;
  /** Returns the fraction that allows this many tokens, unless a variable fixes the budget. */
  fractionFor(tokens: number): number | undefined;
  /** Returns the setting that makes room for a listing of this width. */
  advice(width: number): string | undefined;
}

export const FRACTION_KEY = "skillListingBudgetFraction";
const BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const DEFAULT_FRACTION = 0.01;
/** Models before Opus 4.7 have the smaller window and the older tokenizer. */
const OLDER_MODEL = /claude-3|(sonnet|haiku)-4|opus-4(?!-[7-9](?!\d))/;
const KNOWN_MODEL = /^default$|opus|sonnet|haiku|fable/;

export function resolveBudget(
  context: AgentContext,
  settings: readonly Settings[],
  sources: { asked: string | undefined; lastUsed(): string | undefined },
): Budget {
  const fromSettings = mergedTable(settings, "env");
  const variable = (name: string) => String(fromSettings.get(name) ?? context.reader.variable(name) ?? "");
  const model = namedModel(sources.asked, "--model") ??
    namedModel(variable("ANTHROPIC_MODEL"), "ANTHROPIC_MODEL") ??
    namedModel(lastValueAt(settings, "model"), "settings") ??
    namedModel(sources.lastUsed(), "newest transcript") ?? { name: "default", source: "assumed" };

  const family = /^(opus|sonnet|haiku)(\[1m\])?$/i.exec(model.name);
  const pointedAt = family && variable(`ANTHROPIC_DEFAULT_${family[1]?.toUpperCase()}_MODEL`);
  const id = (pointedAt ? pointedAt + (family[2] ?? "") : model.name).toLowerCase();
  const older = OLDER_MODEL.test(id);
  const long =
    (!older || id.endsWith("[1m]")) && !/^(1|true|yes|on)$/i.test(variable("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
  const stated = KNOWN_MODEL.test(id) ? undefined : positive(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"));
  const charactersPerToken = older ? 4 : 3;
  const window = (stated ?? (long ? 1_000_000 : 200_000)) * charactersPerToken;

  const fixed = positive(variable(BUDGET_VARIABLE));
  const charactersWith = (fraction: unknown) => fixed ?? Math.floor(window * (positive(fraction) ?? DEFAULT_FRACTION));
  return {
    model,
    characters: charactersWith(lastValueAt(settings, FRACTION_KEY)),
    charactersPerToken,
    charactersWith,
    fractionFor(tokens) {
      // Claude Code skips the whole file unless the fraction is above 0 and at most 1.
      const millionths = Math.min(Math.max(Math.floor((tokens * charactersPerToken * 1e6) / window), 1), 1e6);
      return fixed ? undefined : millionths / 1e6;
    },
    advice(width) {
      if (fixed || width >= window) return `${BUDGET_VARIABLE}=${width}`;
      // We add one column, because the client rounds the product down.
      return `"${FRACTION_KEY}": ${Math.ceil(((width + 1) / window) * 1000) / 1000}`;
    },
  };
}
