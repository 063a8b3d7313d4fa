import { dirname, join, sep } from "node:path";
import { byCodeUnits, sum } from "../../base/collections";
import { withForwardSlashes } from "../../base/text";
import { demote } from "../common/inventory-builder";
import { isLongerThan } from "../common/parsed-skill";
import { reconcileWithTranscript } from "../common/reconcile-transcript";
import { rowsFor } from "../common/rows";
import { stringsAt } from "../common/settings";
import { isNewer } from "../common/version";
import type { AgentContext } from "../context";
import type { Entry, Inventory, ListingRow, Renderer, Scope } from "../listing";
import { listingAdapter } from "../listing";
import { isListed, SWITCHED_OFF } from "../visibility";
import { codex, codexHome } from "./agent";
import { MAX_BUDGET, resolveBudget } from "./budget";
import { fitToBudget, type Line, lineText, lineTokens } from "./fit";
import { codexVersion, descriptionIn, lastListing, lastModel, lastSessions } from "./last-session";
import { standIns } from "./settings";

const CHECKED_VERSION = "0.177.4";
/** The last version known to send descriptions unless told not to. */
const LAST_TO_DESCRIBE = "0.172.0";
const DESCRIBE = "features.omit_skill_descriptions = false";

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: CHECKED_VERSION,
  inUse: codexVersion,
});

const MAX_DESCRIPTION = 1024;
const SCOPE_ORDER: Record<Scope, number> = { builtin: 0, admin: 1, project: 2, user: 3, plugin: 3 };
/** The table of roots is charged only for what it adds to the wording that goes with absolute paths. */
const FREE_TABLE_BYTES = 142;

function renderer(context: AgentContext, inventory: Inventory, options: { model?: string }): Renderer {
  const sessions = lastSessions(context);
  const version = codexVersion(context, sessions) ?? CHECKED_VERSION;
  const budgetOf = (asked: string | undefined) =>
    resolveBudget(context, inventory.settings, { asked, lastUsed: () => lastModel(sessions), version });
  const budget = budgetOf(options.model);
  const stated = inventory.settings?.omitsDescriptions;
  const omits = stated === undefined ? isNewer(version, LAST_TO_DESCRIBE) : stated === "true";
  const sent = lastListing(sessions);
  const isComparable = !sent?.model || budgetOf(sent.model).tokens === budget.tokens;
  return reconcileWithTranscript(
    context,
    inventory,
    byRules(context, inventory, budget, omits),
    isComparable ? sent : undefined,
    {
      title: codex.title,
      checkedVersion: CHECKED_VERSION,
      settings: {
        files: (cwd) => [codexHome(context), join(cwd, ".codex")].map((folder) => join(folder, "config.toml")),
        budgetKeys: /max_context_tokens|model_context_window|omit_skill_descriptions/,
        switchKeys: /skills|plugins/,
      },
      descriptionIn,
      tokensOf: (line) => Math.ceil(Buffer.byteLength(`${line}\n`) / 4),
    },
  );
}

function byRules(
  context: AgentContext,
  inventory: Inventory,
  budget: ReturnType<typeof resolveBudget>,
  omits: boolean,
): Renderer {
  const systemRoot = join(codexHome(context), "skills", ".system");
  const unwritten = inventory.entries.some((entry) => entry.scope === "builtin") ? [] : standIns();
  const off = stringsAt(inventory.settings, "builtInsOff");
  for (const entry of unwritten)
    if (off.includes(entry.name)) demote(entry, SWITCHED_OFF, "config.toml switches it off");
  const pathOf = (entry: Entry) => entry.path || join(systemRoot, entry.name, "SKILL.md");

  return (given) => {
    const entries = [...given, ...unwritten];
    const listed = entries
      .filter(isListed)
      .sort(
        (a, b) =>
          SCOPE_ORDER[a.scope] - SCOPE_ORDER[b.scope] || byCodeUnits(a.name, b.name) || byCodeUnits(a.path, b.path),
      );
    const lines = listed.map((entry) => ({ name: entry.name, description: capped(entry), path: pathOf(entry) }));
    const short = withShortPaths(lines, listed, inventory);
    const absolute = { lines: lines.map((line) => ({ ...line, path: withForwardSlashes(line.path) })), tableTokens: 0 };
    const variants = [absolute, short].map((variant) => measure(variant, budget.tokens, omits));
    const best = variants.reduce((a, b) =>
      (b.shown - a.shown || b.letters - a.letters || a.cost - b.cost) > 0 ? b : a,
    );

    const isStandIn = (at: number) => listed[at]?.path === "" && best.kept[at] !== 0;
    const rows = listed.map((entry, at): ListingRow => {
      const [line, kept] = [best.lines[at], best.kept[at]];
      if (!line || kept === undefined) return { entry, shown: "absent", reason: "budget", tokens: 0 };
      const start = line.description.slice(0, kept);
      const shown = kept === line.description.length ? "full" : kept > 0 ? "cut" : "name";
      return {
        entry,
        shown,
        reason: shown === "full" ? null : "budget",
        text: isStandIn(at) ? undefined : lineText(line, kept),
        sentDescription: start && start !== entry.description ? start : undefined,
        tokens: lineTokens(line, kept),
      };
    });
    const needed = Math.min(...variants.map((variant) => variant.uncut + variant.tableTokens));
    return {
      text: rows.flatMap(({ text }) => text ?? []).join("\n"),
      notes: unwritten.some(isListed)
        ? ["Built-in skills are counted at measured sizes: they are not on disk yet."]
        : [],
      tokens: best.cost - best.tableTokens,
      uncutTokens: best.uncut,
      budgetTokens: budget.tokens,
      budgetAdvice: adviceFor(needed, budget.tokens, omits),
      withheld: omits
        ? "Codex sends only the names of skills, with no descriptions, however few there are."
        : undefined,
      estimated: false,
      model: budget.model,
      rows: rowsFor(entries, rows),
    };
  };
}

function adviceFor(needed: number, budget: number, omits: boolean): string | undefined {
  if (needed > Math.max(budget, MAX_BUDGET)) return undefined;
  const settings = [omits && DESCRIBE, needed > budget && `skills.max_context_tokens = ${needed}`];
  return settings.filter(Boolean).join(" and ") || undefined;
}

interface Variant {
  lines: Line[];
  tableTokens: number;
}

/** Codex renders both ways, and keeps the one with more skills, then more description, then the lower cost. */
function measure({ lines, tableTokens }: Variant, budget: number, omits: boolean) {
  const kept = fitToBudget(omits ? lines.map((line) => ({ ...line, description: "" })) : lines, budget - tableTokens);
  const costs = lines.map((line, at) => (kept[at] === undefined ? 0 : lineTokens(line, kept[at])));
  return {
    lines,
    tableTokens,
    kept,
    shown: kept.filter((length) => length !== undefined).length,
    letters: sum(kept, (length) => length ?? 0),
    cost: tableTokens + sum(costs, (cost) => cost),
    uncut: sum(lines, (line) => lineTokens(line)),
  };
}

/** Shortens paths by numbering their roots. A plugin with a single skill shares its marketplace's root. */
function withShortPaths(lines: readonly Line[], listed: readonly Entry[], inventory: Inventory): Variant {
  const skillCounts = new Map<string | undefined, number>();
  for (const { plugin } of listed) skillCounts.set(plugin, (skillCounts.get(plugin) ?? 0) + 1);
  const folders = inventory.roots.map((root) => root.path).sort((a, b) => b.length - a.length);
  const rootOf = (entry: Entry | undefined, path: string) => {
    const plugin = entry?.plugin && inventory.plugins.find(({ id }) => id === entry.plugin);
    if (!plugin) return folders.find((folder) => path.startsWith(folder + sep)) ?? dirname(dirname(path));
    return skillCounts.get(plugin.id) === 1 ? dirname(dirname(plugin.path)) : (entry.pluginRoot ?? plugin.path);
  };
  const roots = lines.map((line, at) => rootOf(listed[at], line.path));

  const searched = inventory.roots.map((root) => root.path);
  const lastFixed = inventory.roots.findLastIndex((root) => root.scope !== "project");
  const ofPlugins = inventory.entries.filter((entry) => entry.plugin).map((entry) => rootOf(entry, entry.path));
  const used = new Set(roots);
  const order = [...searched.slice(0, lastFixed + 1), ...ofPlugins, ...searched, ...used];
  const numbers = new Map([...new Set(order.filter((root) => used.has(root)))].map((root, at) => [root, `r${at}`]));
  const tableBytes = sum([...numbers], ([root, alias]) => Buffer.byteLength(`- \`${alias}\` = \`${root}\`\n`));
  return {
    lines: lines.map((line, at) => {
      const root = roots[at] ?? "";
      return { ...line, path: numbers.get(root) + withForwardSlashes(line.path.slice(root.length)) };
    }),
    tableTokens: Math.max(0, Math.ceil((tableBytes - FREE_TABLE_BYTES) / 4)),
  };
}

function capped({ description }: Entry): string {
  if (!isLongerThan(description, MAX_DESCRIPTION)) return description;
  return `${[...description].slice(0, MAX_DESCRIPTION - 3).join("")}...`;
}
