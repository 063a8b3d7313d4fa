// Grouping and ordering of a report's rows, for the terminal and the report page. It also runs in the browser.
import { isListed } from "../agents/visibility";
import { byCodeUnits } from "../base/collections";
import type { AgentReport, SkillRow } from "./report";

/** The category that a row's tokens are counted under. */
export type TokenCategory = "used" | "unused" | "unknown" | "parked" | "builtin";

export function categoryOf(row: SkillRow, agent: AgentReport): TokenCategory {
  if (row.scope === "builtin" || row.ours) return "builtin";
  if (row.parked) return "parked";
  if (row.uses > 0) return "used";
  return agent.history.since === null ? "unknown" : "unused";
}

export function isNeverUsed(row: SkillRow, agent: AgentReport): boolean {
  return isListed(row) && categoryOf(row, agent) === "unused";
}

export const FILTERS = new Map<string, { label: string; accepts(row: SkillRow, agent: AgentReport): boolean }>([
  ["all", { label: "All", accepts: () => true }],
  ["used", { label: "Used", accepts: (row) => row.uses > 0 }],
  ["unused", { label: "Never used", accepts: isNeverUsed }],
  ["cut", { label: "Cut", accepts: (row) => row.reason === "budget" }],
  ["parked", { label: "Parked", accepts: (row) => row.parked }],
  ["unlisted", { label: "Not listed", accepts: (row) => !isListed(row) && !row.parked }],
]);

const SHOWN_ORDER = ["absent", "name", "cut", "full"];

/** Each puts first what people look for: the costliest, the most used, the least shown. */
const ORDERS = {
  tokens: (a, b) => b.tokens - a.tokens,
  uses: (a, b) => b.uses - a.uses,
  last: (a, b) => (b.lastUsed ?? 0) - (a.lastUsed ?? 0),
  "7d": (a, b) => (b.tokens7d ?? 0) - (a.tokens7d ?? 0),
  name: (a, b) => compareText(a.name, b.name),
  source: (a, b) => compareText(a.source, b.source),
  shown: (a, b) =>
    SHOWN_ORDER.indexOf(a.shown) - SHOWN_ORDER.indexOf(b.shown) || compareText(a.reason ?? "", b.reason ?? ""),
} satisfies Record<string, (a: SkillRow, b: SkillRow) => number>;

export type SortKey = keyof typeof ORDERS;

export const SORT_KEYS = Object.keys(ORDERS) as SortKey[];

export interface RowChoice {
  /** A key of `FILTERS`. */
  only: string;
  sort: SortKey;
  reversed?: boolean;
}

export function chooseRows(agent: AgentReport, { only, sort, reversed }: RowChoice): SkillRow[] {
  const direction = reversed ? -1 : 1;
  const rows = agent.skills.filter((row) => FILTERS.get(only)?.accepts(row, agent));
  // Most comparisons end at the name, so each is put in lower case once.
  return rows
    .map((row) => ({ row, name: row.name.toLowerCase() }))
    .sort(
      (a, b) => direction * ORDERS[sort](a.row, b.row) || b.row.tokens - a.row.tokens || byCodeUnits(a.name, b.name),
    )
    .map(({ row }) => row);
}

function compareText(first: string, second: string): number {
  return byCodeUnits(first.toLowerCase(), second.toLowerCase());
}
