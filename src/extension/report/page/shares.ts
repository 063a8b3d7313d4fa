import type { AgentReport, SkillRow } from "../../../library/display";
import { type Share, shareOf } from "../../../library/display";

export interface ShareTotal {
  share: Share;
  label: string;
  rows: SkillRow[];
  tokens: number;
}

const LABELS: [Share, string][] = [
  ["used", "Used"],
  ["unused", "Never used"],
  ["unknown", "No history"],
  ["parked", "Parked"],
  ["builtin", "Built-in"],
];

/** The rows that cost tokens, split by where those tokens go. Empty shares are left out. */
export function sharesOf(agent: AgentReport): ShareTotal[] {
  return LABELS.flatMap(([share, label]) => {
    const rows = agent.skills.filter((row) => row.tokens > 0 && shareOf(row, agent) === share);
    return rows.length > 0 ? [{ share, label, rows, tokens: tokensOf(rows) }] : [];
  });
}

export function tokensOf(items: readonly { tokens: number }[]): number {
  return items.reduce((sum, { tokens }) => sum + tokens, 0);
}
