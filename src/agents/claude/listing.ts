import { sum } from "../../base/collections";
import { WEEK_MS } from "../../base/time";
import { displayWidth } from "../../base/width";
import { demote } from "../common/inventory-builder";
import { reconcileWithTranscript } from "../common/reconcile-transcript";
import { discoveryOrder, rowsFor } from "../common/rows";
import { lastValueAt, positive, readSettings, type Settings, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Inventory, ListingRow, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed, isLoaded, SWITCHED_OFF } from "../visibility";
import { claude, claudeStateFile } from "./agent";
import { resolveBudget } from "./budget";
import { type BuiltIn, builtIns, CLIENT_COMMANDS } from "./built-ins";
import { claudeVersion, descriptionIn, lastListing, lastModel, lastSessions } from "./last-session";
import { applyOverride, claudeSettingsFiles, mergedTable, readClaudeSettings } from "./settings";

const CHECKED_VERSION = "2.1.358";

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: CHECKED_VERSION,
  inUse: claudeVersion,
});

/** One listed entry, in both of the forms that it can take. */
interface Line {
  entry: Entry;
  short: string;
  full: string;
  /** The width that its description adds. */
  extra: number;
  keepsDescription: boolean;
  /** Its description, if the cap on a single one shortened it. */
  capped?: string;
}

type DescriptionText = Pick<Line, "capped"> & { text: string; width: number };

const NO_DESCRIPTION: DescriptionText = { text: "", width: 0 };
const DEFAULT_CAP = 1536;
/** These stay when `disableBundledSkills` is set. */
const ALWAYS_BUNDLED = ["plugin-authoring"];

function renderer(context: AgentContext, inventory: Inventory, options: { model?: string }): Renderer {
  const settings = readClaudeSettings(context);
  const sessions = lastSessions(context);
  const budget = resolveBudget(context, settings, { asked: options.model, lastUsed: () => lastModel(sessions) });
  const describe = describer(positive(lastValueAt(settings, "skillListingMaxDescChars")) ?? DEFAULT_CAP);
  const tokensOf = (line: string) => Math.round(line.length / budget.charactersPerToken);

  const overrides = mergedTable(settings, "skillOverrides");
  const lastSent = lastListing(sessions);
  const bundled = builtIns(context, inventory, lastSent);
  for (const { entry } of bundled) {
    applyOverride(entry, overrides);
    if (lastValueAt(settings, "disableBundledSkills") && !ALWAYS_BUNDLED.includes(entry.name))
      demote(entry, SWITCHED_OFF, "disableBundledSkills is set");
  }
  const unseen = new Set(bundled.filter(({ seen }) => !seen).map(({ entry }) => entry));
  const scoreOf = usageScores(context);

  const inDiscoveryOrder = discoveryOrder(inventory);

  /** Works out all that does not depend on the budget. */
  function measure(entries: readonly Entry[]) {
    const own = inDiscoveryOrder(entries).filter(takesItsName);
    const names = new Set(own.map((entry) => entry.name));
    const added = bundled.filter(({ entry }) => !names.has(entry.name));
    const lines = toLines(own, names, added, describe);
    const shortWidth = sum(lines, (line) => displayWidth(line.short) + 1) - 1;
    return {
      entries,
      withBuiltIns: [...entries, ...added.map(({ entry }) => entry)],
      lines,
      leastWidth: shortWidth + sum(lines, (line) => (line.keepsDescription ? line.extra : 0)),
      fullWidth: shortWidth + sum(lines, (line) => line.extra),
    };
  }
  // `park --fit` tries one budget after another on the same entries.
  let measured: ReturnType<typeof measure> | undefined;

  const byRules: Renderer = (entries, whatIf) => {
    const characters = whatIf ? budget.charactersWith(whatIf.budgetSetting) : budget.characters;
    if (measured?.entries !== entries) measured = measure(entries);
    const { withBuiltIns, lines, leastWidth, fullWidth } = measured;
    const cut = fullWidth > characters ? linesToCut(lines, characters - leastWidth, scoreOf) : new Set<Line>();
    const rows = lines.map((line): ListingRow => {
      const { entry, short } = line;
      const isCut = cut.has(line);
      const sent = isCut ? short : line.full;
      return {
        entry,
        shown: sent === short || entry.misread ? "name" : "full",
        // More room would not bring back a description that the agent cannot read.
        reason: entry.misread && !entry.reason ? "unreadable" : isCut ? "budget" : entry.reason,
        text: sent !== short && unseen.has(entry) ? undefined : sent,
        sentDescription: isCut ? undefined : line.capped,
        tokens: tokensOf(sent),
      };
    });
    const known = rows.map(({ text }) => text).filter((text) => text !== undefined);
    const unknown = lines.length - known.length;
    return {
      text: known.join("\n"),
      notes:
        unknown > 0 ? [`${unknown} built-in skills are counted at measured sizes: no transcript has their text.`] : [],
      tokens: sum(rows, (row) => row.tokens),
      uncutTokens: sum(lines, (line) => tokensOf(line.full)),
      budgetTokens: Math.floor(characters / budget.charactersPerToken),
      budgetAdvice: cut.size > 0 ? budget.advice(fullWidth) : undefined,
      estimated: false,
      model: budget.model,
      rows: rowsFor(withBuiltIns, rows),
    };
  };

  const budgetThen = resolveBudget(context, settings, {
    asked: lastSent?.model ?? budget.model.name,
    lastUsed: () => undefined,
  });
  const isComparable = budgetThen.characters === budget.characters;
  return reconcileWithTranscript(context, inventory, byRules, isComparable ? lastSent : undefined, {
    title: claude.title,
    checkedVersion: CHECKED_VERSION,
    settings: {
      files: (cwd) => claudeSettingsFiles({ ...context, host: { ...context.host, cwd } }),
      budgetKeys: /skillListing|SLASH_COMMAND_TOOL_CHAR_BUDGET|_CONTEXT|disableBundledSkills/,
      switchKeys: /skillOverrides|enabledPlugins/,
      hasNameOnly: true,
    },
    ranksByUse: () => inventory.entries.some(({ name }) => scoreOf(name) > 0),
    descriptionIn,
    tokensOf,
  });
}

function takesItsName(entry: Entry): boolean {
  return isLoaded(entry) && entry.reason !== "dormant" && entry.disabledBy !== "plugin";
}

/** `names` are those of the agent's `own` entries. An alias is listed unless something else has that name. */
function toLines(
  own: readonly Entry[],
  names: ReadonlySet<string>,
  bundled: readonly BuiltIn[],
  describe: ReturnType<typeof describer>,
): Line[] {
  const keepsDescription = new Set(bundled.filter((builtIn) => builtIn.keepsDescription).map(({ entry }) => entry));
  const builtIns = bundled.map(({ entry }) => entry);
  const taken = new Set([...CLIENT_COMMANDS, ...builtIns.map(({ name }) => name)]);
  const lines: Line[] = [];
  for (const entry of [...own, ...builtIns]) {
    const alias = entry.alias && !names.has(entry.alias) && !taken.has(entry.alias) ? entry.alias : undefined;
    if (alias) taken.add(alias);
    if (!isListed(entry)) continue;
    const isNameOnly = entry.shown === "name";
    const short = alias && !isNameOnly ? `- ${entry.name} (${alias})` : `- ${entry.name}`;
    const { text, width, capped } = isNameOnly ? NO_DESCRIPTION : describe(entry);
    lines.push({
      entry,
      short,
      full: short + text,
      extra: width,
      keepsDescription: isNameOnly || keepsDescription.has(entry),
      capped,
    });
  }
  return lines;
}

/** Gives the spare width to descriptions in order of their skills' scores, and returns the lines that get none. */
function linesToCut(lines: readonly Line[], spare: number, scoreOf: (name: string) => number): Set<Line> {
  const ranked = lines
    .filter((line) => !line.keepsDescription)
    .map((line) => ({ line, score: scoreOf(line.entry.name) }))
    .sort((a, b) => b.score - a.score);
  const cut = new Set<Line>();
  let room = spare;
  for (const { line } of ranked) {
    if (line.extra <= room) room -= line.extra;
    else cut.add(line);
  }
  return cut;
}

/**
 * Makes a function that returns the text after an entry's name. It is memoised, because a plan renders many listings.
 */
function describer(cap: number): (entry: Entry) => DescriptionText {
  const known = new Map<string, DescriptionText>();
  return ({ description, scope }) => {
    let described = known.get(description);
    if (!described) {
      const escaped = scope === "builtin" ? description : description.replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      const capped = escaped.length > cap ? `${escaped.slice(0, cap - 1)}…` : escaped;
      described = {
        text: `: ${capped}`,
        width: ": ".length + displayWidth(capped),
        capped: capped === escaped ? undefined : capped,
      };
      known.set(description, described);
    }
    return described;
  };
}

/** Over budget, descriptions go first to the skills used most and most recently. */
function usageScores(context: AgentContext): (name: string) => number {
  let usage: Settings | undefined;
  return (name) => {
    // The file changes with every turn, so a listing that does not need it must not depend on it.
    usage ??= tableAt(readSettings(context, claudeStateFile(context), JSON.parse), "skillUsage");
    const count = positive(valueAt(usage, name, "usageCount"));
    if (!count) return 0;
    const age = context.host.now() - (positive(valueAt(usage, name, "lastUsedAt")) ?? 0);
    return count * Math.max(0.5 ** (age / WEEK_MS), 0.1);
  };
}
