import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { type AgentReport, type Share, type SkillRow, shareOf } from "../../../library/display";

/** Some rows of one share, and what they cost together. */
export interface RowGroup {
  share: Share;
  rows: SkillRow[];
  tokens: number;
}

/** One skill or many small ones, placed in whole pixels. */
export interface Tile extends RowGroup {
  left: number;
  top: number;
  width: number;
  height: number;
}

export const SHARE_LABELS: Record<Share, string> = {
  used: "Used",
  unused: "Never used",
  unknown: "No history",
  parked: "Parked",
  builtin: "Built-in",
};

/** More tiles in one share would be too small to point at and slow to draw, so the cheapest skills get one together. */
const MAX_TILES = 1000;
const SHARE_GAP = 3;

/** Splits the rows that cost tokens by where those tokens go. Empty shares are left out. */
export function sharesOf(agent: AgentReport): RowGroup[] {
  const costly = agent.skills.filter(({ tokens }) => tokens > 0);
  return (Object.keys(SHARE_LABELS) as Share[])
    .map((share) =>
      groupOf(
        share,
        costly.filter((row) => shareOf(row, agent) === share),
      ),
    )
    .filter(({ rows }) => rows.length > 0);
}

/** Gives each skill an area in proportion to its tokens, and keeps the tiles of a share together. */
export function layOutTiles(shares: readonly RowGroup[], width: number, height: number): Tile[] {
  type Node = { group?: RowGroup; children?: Node[] };
  const children = shares.map((share) => ({ children: splitShare(share).map((group) => ({ group })) }));
  const root = hierarchy<Node>({ children })
    .sum(({ group }) => group?.tokens ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layOut = treemap<Node>()
    .tile(treemapSquarify.ratio(1))
    .size([width, height])
    .paddingInner(({ depth }) => (depth === 0 ? SHARE_GAP : 1))
    .round(true);
  return layOut(root)
    .leaves()
    .flatMap(({ data: { group }, x0, y0, x1, y1 }) =>
      group ? { ...group, left: x0, top: y0, width: x1 - x0, height: y1 - y0 } : [],
    );
}

export function tokensOf(items: readonly { tokens: number }[]): number {
  return items.reduce((sum, { tokens }) => sum + tokens, 0);
}

function splitShare({ share, rows }: RowGroup): RowGroup[] {
  const sorted = rows.toSorted((a, b) => b.tokens - a.tokens);
  return [...sorted.slice(0, MAX_TILES).map((row) => [row]), sorted.slice(MAX_TILES)]
    .filter((part) => part.length > 0)
    .map((part) => groupOf(share, part));
}

function groupOf(share: Share, rows: SkillRow[]): RowGroup {
  return { share, rows, tokens: tokensOf(rows) };
}
