import { sum } from "../../base/collections";
import { WEEK_MS } from "../../base/time";
import { displayWidth } from "../../base/width";
import { demote } from "../common/inventory-builder";
import { reconcileWithTranscript } from "../common/reconcile-transcript";
import { inDiscoveryOrder, rowsFor } from "../common/rows";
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

  const byRules: Renderer = (entries, whatIf) => {
    const characters = whatIf ? budget.charactersWith(whatIf.budgetSetting) : budget.characters;
    const loaded = new Set(entries.filter(takesItsName).map((entry) => entry.name));
    const added = bundled.filter(({ entry }) => !loaded.has(entry.name));
    const lines = toLines(inDiscoveryOrder(entries, inventory), added, describe);
    const shortWidth = sum(lines, (line) => displayWidth(line.short) + 1) - 1;
    const fullWidth = shortWidth + sum(lines, (line) => line.extra);

    const cut = new Set<Line>();
    if (fullWidth > characters) {
      const scores = new Map(lines.map((line) => [line, scoreOf(line.entry.name)]));
      let room = characters - shortWidth - sum(lines, (line) => (line.keepsDescription ? line.extra : 0));
      for (const line of lines.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))) {
        if (line.keepsDescription) continue;
        if (line.extra <= room) room -= line.extra;
        else cut.add(line);
      }
    }

    const sent = (line: Line) => (cut.has(line) ? line.short : line.full);
    const rows = lines.map(
      (line): ListingRow => ({
        entry: line.entry,
        shown: sent(line) === line.short || line.entry.misread ? "name" : "full",
        // More room would not bring back a description that the agent cannot read.
        reason: line.entry.misread && !line.entry.reason ? "unreadable" : cut.has(line) ? "budget" : line.entry.reason,
        text: unseen.has(line.entry) && sent(line) !== line.short ? undefined : sent(line),
        sentDescription: cut.has(line) ? undefined : line.capped,
        tokens: tokensOf(sent(line)),
      }),
    );
    const known = rows.flatMap(({ text }) => text ?? []);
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
      rows: rowsFor([...entries, ...added.map(({ entry }) => entry)], rows),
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

function toLines(own: readonly Entry[], bundled: readonly BuiltIn[], describe: ReturnType<typeof describer>): Line[] {
  const keepsDescription = new Set(bundled.filter((builtIn) => builtIn.keepsDescription).map(({ entry }) => entry));
  const loaded = [...own.filter(takesItsName), ...bundled.map(({ entry }) => entry)];
  const taken = new Set([...CLIENT_COMMANDS, ...loaded.map((entry) => entry.name)]);
  return loaded.flatMap((entry): Line[] => {
    const alias = entry.alias && !taken.has(entry.alias) ? entry.alias : undefined;
    if (alias) taken.add(alias);
    if (!isListed(entry)) return [];
    if (entry.shown === "name")
      return [{ entry, short: `- ${entry.name}`, full: `- ${entry.name}`, extra: 0, keepsDescription: true }];
    const short = alias ? `- ${entry.name} (${alias})` : `- ${entry.name}`;
    const { text, width, capped } = describe(entry);
    return [{ entry, short, full: short + text, extra: width, keepsDescription: keepsDescription.has(entry), capped }];
  });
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
    const age = context.host.now() - (positive(valueAt(usage, name, "lastUsedAt")) ?? 0);
    return count ? count * Math.max(0.5 ** (age / WEEK_MS), 0.1) : 0;
  };
}
