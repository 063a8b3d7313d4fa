import { sum } from "../../base/collections";
import { WEEK_MS } from "../../base/time";
import { displayWidth } from "../../base/width";
import { inDiscoveryOrder, rowsFor } from "../common/rows";
import { lastValueAt, positive, readSettings, tableAt, valueAt } from "../common/settings";
import { demote } from "../common/survey";
import type { AgentContext } from "../context";
import type { Entry, Inventory, ListingRow, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed, isLoaded, SWITCHED_OFF } from "../visibility";
import { claudeStateFile } from "./agent";
import { settleBudget } from "./budget";
import { type BuiltIn, builtIns, CLIENT_COMMANDS } from "./built-ins";
import { lastListing, lastModel, lastSessions } from "./last-session";
import { applyOverride, mergedTable, readClaudeSettings } from "./settings";

export const listing = listingAdapter(renderer, () => import("./inventory"));

/** One listed entry, in both of the forms that it can take. */
interface Line {
  entry: Entry;
  short: string;
  full: string;
  /** The width that its description adds. */
  extra: number;
  pinned: boolean;
}

const DEFAULT_CAP = 1536;
/** These stay when `disableBundledSkills` is set. */
const ALWAYS_BUNDLED = ["plugin-authoring"];

export function renderer(context: AgentContext, inventory: Inventory, options: { model?: string }): Renderer {
  const settings = readClaudeSettings(context);
  const sessions = lastSessions(context);
  const budget = settleBudget(context, settings, { asked: options.model, lastUsed: () => lastModel(sessions) });
  const describe = describer(positive(lastValueAt(settings, "skillListingMaxDescChars")) ?? DEFAULT_CAP);
  const tokensOf = (line: string) => Math.round(line.length / budget.charactersPerToken);

  const overrides = mergedTable(settings, "skillOverrides");
  const bundled = builtIns(context, inventory, lastListing(sessions));
  for (const { entry } of bundled) {
    applyOverride(entry, overrides);
    if (lastValueAt(settings, "disableBundledSkills") && !ALWAYS_BUNDLED.includes(entry.name))
      demote(entry, SWITCHED_OFF, "disableBundledSkills is set");
  }
  const unseen = new Set(bundled.filter(({ seen }) => !seen).map(({ entry }) => entry));
  let scoreOf: ((name: string) => number) | undefined;

  return (entries) => {
    const loaded = new Set(entries.filter(takesItsName).map((entry) => entry.name));
    const added = bundled.filter(({ entry }) => !loaded.has(entry.name));
    const lines = toLines(inDiscoveryOrder(entries, inventory), added, describe);
    const shortWidth = sum(lines, (line) => displayWidth(line.short) + 1) - 1;
    const fullWidth = shortWidth + sum(lines, (line) => line.extra);

    const cut = new Set<Line>();
    if (fullWidth > budget.characters) {
      scoreOf ??= usageScores(context);
      const scores = new Map(lines.map((line) => [line, scoreOf?.(line.entry.name) ?? 0]));
      let room = budget.characters - shortWidth - sum(lines, (line) => (line.pinned ? line.extra : 0));
      for (const line of lines.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))) {
        if (line.pinned) continue;
        if (line.extra <= room) room -= line.extra;
        else cut.add(line);
      }
    }

    const sent = (line: Line) => (cut.has(line) ? line.short : line.full);
    const rows = lines.map(
      (line): ListingRow => ({
        entry: line.entry,
        shown: sent(line) === line.short ? "name" : "full",
        reason: cut.has(line) ? "budget" : line.entry.reason,
        tokens: tokensOf(sent(line)),
      }),
    );
    const known = lines.filter((line) => !unseen.has(line.entry) || sent(line) === line.short);
    const unknown = lines.length - known.length;
    return {
      text: known.map(sent).join("\n"),
      notes:
        unknown > 0 ? [`${unknown} built-in skills are counted at measured sizes: no transcript has their text.`] : [],
      tokens: sum(rows, (row) => row.tokens),
      uncutTokens: sum(lines, (line) => tokensOf(line.full)),
      budgetTokens: Math.floor(budget.characters / budget.charactersPerToken),
      budgetAdvice: cut.size > 0 ? budget.advice(fullWidth) : undefined,
      estimated: false,
      model: budget.model,
      rows: rowsFor([...entries, ...added.map(({ entry }) => entry)], rows),
    };
  };
}

function takesItsName(entry: Entry): boolean {
  return isLoaded(entry) && entry.reason !== "dormant" && entry.disabledBy !== "plugin";
}

function toLines(own: readonly Entry[], bundled: readonly BuiltIn[], describe: ReturnType<typeof describer>): Line[] {
  const pinned = new Set(bundled.filter((builtIn) => builtIn.pinned).map(({ entry }) => entry));
  const loaded = [...own.filter(takesItsName), ...bundled.map(({ entry }) => entry)];
  const taken = new Set([...CLIENT_COMMANDS, ...loaded.map((entry) => entry.name)]);
  return loaded.flatMap((entry) => {
    const alias = entry.alias && !taken.has(entry.alias) ? entry.alias : undefined;
    if (alias) taken.add(alias);
    if (!isListed(entry)) return [];
    if (entry.shown === "name")
      return [{ entry, short: `- ${entry.name}`, full: `- ${entry.name}`, extra: 0, pinned: true }];
    const short = alias ? `- ${entry.name} (${alias})` : `- ${entry.name}`;
    const { text, width } = describe(entry);
    return [{ entry, short, full: short + text, extra: width, pinned: pinned.has(entry) }];
  });
}

/** What follows an entry's name. Each is worked out once, however many what-if listings are asked for. */
function describer(cap: number): (entry: Entry) => { text: string; width: number } {
  const known = new Map<string, { text: string; width: number }>();
  return ({ description, scope }) => {
    let described = known.get(description);
    if (!described) {
      const escaped = scope === "builtin" ? description : description.replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      const capped = escaped.length > cap ? `${escaped.slice(0, cap - 1)}…` : escaped;
      described = { text: `: ${capped}`, width: ": ".length + displayWidth(capped) };
      known.set(description, described);
    }
    return described;
  };
}

/** Over budget, descriptions go first to the skills used most and most recently. */
function usageScores(context: AgentContext): (name: string) => number {
  const usage = tableAt(readSettings(context, claudeStateFile(context), JSON.parse), "skillUsage");
  return (name) => {
    const count = positive(valueAt(usage, name, "usageCount"));
    const age = context.host.now() - (positive(valueAt(usage, name, "lastUsedAt")) ?? 0);
    return count ? count * Math.max(0.5 ** (age / WEEK_MS), 0.1) : 0;
  };
}
