import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { type AgentReport, categoryOf, type SkillRow, type TokenCategory } from "../../../library/display";

/** Some rows of one category, and what they cost together. */
export interface RowGroup {
  category: TokenCategory;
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

export const CATEGORY_LABELS: Record<TokenCategory, string> = {
  used: "Used",
  unused: "Never used",
  unknown: "No history",
  parked: "Parked",
  builtin: "Built-in",
};

/** More tiles in one category would be too small to point at and slow to draw, so the cheapest skills share one. */
const MAX_TILES = 1000;
const CATEGORY_GAP = 3;

/** Splits the rows that cost tokens by category. Empty categories are left out. */
export function categoriesOf(agent: AgentReport): RowGroup[] {
  const costly = agent.skills.filter(({ tokens }) => tokens > 0);
  return (Object.keys(CATEGORY_LABELS) as TokenCategory[])
    .map((category) =>
      groupOf(
        category,
        costly.filter((row) => categoryOf(row, agent) === category),
      ),
    )
    .filter(({ rows }) => rows.length > 0);
}

/** Returns each skill an area in proportion to its tokens, and keeps the tiles of a category together. */
export function layOutTiles(categories: readonly RowGroup[], width: number, height: number): Tile[] {
  type Node = { group?: RowGroup; children?: Node[] };
  const children = categories.map((category) => ({ children: splitCategory(category).map((group) => ({ group })) }));
  const root = hierarchy<Node>({ children })
    .sum(({ group }) => group?.tokens ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layOut = treemap<Node>()
    .tile(treemapSquarify.ratio(1))
    .size([width, height])
    .paddingInner(({ depth }) => (depth === 0 ? CATEGORY_GAP : 1))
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

function splitCategory({ category, rows }: RowGroup): RowGroup[] {
  const sorted = rows.toSorted((a, b) => b.tokens - a.tokens);
  return [...sorted.slice(0, MAX_TILES).map((row) => [row]), sorted.slice(MAX_TILES)]
    .filter((part) => part.length > 0)
    .map((part) => groupOf(category, part));
}

function groupOf(category: TokenCategory, rows: SkillRow[]): RowGroup {
  return { category, rows, tokens: tokensOf(rows) };
}
