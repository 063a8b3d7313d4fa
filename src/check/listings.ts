import { dirname } from "node:path";
import type { AgentContext } from "../agents/context";
import type { Entry, Inventory, ListingRow, ScanContext } from "../agents/listing";
import { shortPath } from "../base/host";
import { formatNumber, truncatedList } from "../base/text";
import { isRouterSkill } from "../setup/parked";
import { type AgentRules, aboutAgents, type CheckReport, type Finding, fileFinding, idsOf } from "./finding";
import { SkillText } from "./skill-text";

export type Inventories = Map<AgentRules, Inventory>;

/** Reports different skills that one agent knows by one name. Identical copies do not clash, because either will do. */
export function checkClashes({ host, reader, documents }: ScanContext, inventories: Inventories): Finding[] {
  const clashes = new Map<string, { entry: Entry; other: Entry; dropping: AgentRules[]; keeping: AgentRules[] }>();
  for (const [agent, { entries }] of inventories) {
    const rivals = entries.filter(({ reason, disabledBy }) => reason !== "unreadable" && disabledBy !== "plugin");
    const winners = new Map(rivals.toReversed().flatMap((one) => (one.reason === "shadowed" ? [] : [[one.name, one]])));
    for (const entry of rivals) {
      const other = winners.get(entry.name);
      // Each connected agent has a router skill, and some agents read one another's folders.
      if (!other || entry.scope === "builtin" || isRouterSkill(entry.name)) continue;
      if (documents.get(other.realPath)?.hash === documents.get(entry.realPath)?.hash) continue;
      const key = `${entry.path}\0${other.path}`;
      const clash = clashes.get(key) ?? { entry, other, dropping: [], keeping: [] };
      clashes.set(key, clash);
      (entry.reason === "shadowed" ? clash.dropping : clash.keeping).push(agent);
    }
  }
  return [...clashes.values()].map(({ entry, other, dropping, keeping }) => {
    const source = new SkillText(reader.text(entry.realPath) ?? "");
    const effects =
      aboutAgents(dropping, "will load only that one") + aboutAgents(keeping, "will list both under one name");
    return {
      code: "name-clash",
      severity: dropping.length > 0 ? "error" : "warning",
      message: `Another skill is also named "${entry.name}": ${shortPath(host, other.path)}.${effects}`,
      file: entry.path,
      ...source.position(source.spanOf("name")),
      agents: idsOf([...dropping, ...keeping]),
    };
  });
}

/** Renders each agent's listing, and reports those that the budget cuts. */
export function checkBudgets(
  context: AgentContext,
  inventories: Inventories,
  model: string | undefined,
): Pick<CheckReport, "budgets" | "problems"> {
  const report: Pick<CheckReport, "budgets" | "problems"> = { budgets: [], problems: [] };
  for (const [agent, inventory] of inventories) {
    const [first] = inventory.entries;
    const listing = first && agent.renderer(context, inventory, { model })(inventory.entries);
    if (!listing || listing.budgetTokens === null) continue;
    const { budgetTokens, budgetAdvice } = listing;
    // An agent that never sends descriptions overflows only when it leaves skills out.
    const isCut = (row: ListingRow) => row.reason === "budget" && (!listing.withheld || row.shown === "absent");
    const cut = listing.rows.filter(isCut).map(({ entry }) => entry);
    const tokens = listing.withheld && cut.length === 0 ? listing.tokens : listing.uncutTokens;
    const names = cut.map(({ name }) => name);
    report.budgets.push({ agent: agent.id, model: listing.model?.name ?? null, tokens, budgetTokens, cut: names });
    if (cut.length === 0) continue;

    const message =
      `The listing overflows the budget of ${agent.title}: it needs ${formatNumber(tokens)} tokens and has ${formatNumber(budgetTokens)}. ` +
      `Not shown in full: ${truncatedList(names)}.` +
      (budgetAdvice ? ` Nothing is cut with ${budgetAdvice}.` : "");
    const file = dirname(dirname((cut.find(({ path }) => path) ?? first).path));
    report.problems.push(fileFinding({ code: "budget", severity: "error", message, file, agents: [agent.id] }));
  }
  return report;
}
