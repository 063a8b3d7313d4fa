import { count, figure } from "../../../base/text";
import type { AgentReport, SkillRow } from "../../../library/display";
import { lastUse, shownAs } from "../../../library/display";
import { box, element, fill, span, styled } from "./dom";
import { type ShareTotal, sharesOf, tokensOf } from "./shares";
import { type Rectangle, squarify } from "./squarify";

/** For each share. More would be too small to point at, and slow to draw, so the cheapest skills get one between them. */
const MAX_TILES = 1000;
const SHARE_GAP = 2;

/** One skill, or many small ones. */
interface Tile {
  rows: SkillRow[];
  tokens: number;
}

/** Where the tokens go: a tile for each listed skill, with an area to match its cost. The table has the same facts. */
export class Treemap {
  readonly root: HTMLElement;
  private readonly area = element("div", { className: "treemap", role: "img" });
  private readonly tip = element("div", { className: "tip", hidden: true });
  private readonly shares: ShareTotal[];
  private readonly tiles = new Map<HTMLElement, SkillRow[]>();
  private ticked: ReadonlySet<string> = new Set();

  constructor(
    private readonly agent: AgentReport,
    private readonly now: number,
    private readonly onPick: (rows: SkillRow[]) => void,
  ) {
    this.shares = sharesOf(agent);
    const total = tokensOf(this.shares);
    const keys = this.shares.map(({ share, label, rows, tokens }) => {
      const detail = ` ${count(rows.length, "skill")} · ${count(tokens, "token")}`;
      return span(
        "key",
        span(`swatch ${share}`),
        element("b", {}, `${label} ${Math.round((100 * tokens) / total)}%`),
        span("muted", detail),
      );
    });
    const faded = agent.listing.descriptionsCut > 0 && span("muted", "Faded: description cut");
    this.area.ariaLabel = keys.map((key) => key.textContent).join("; ");
    this.area.onpointerleave = () => {
      this.tip.hidden = true;
    };
    const heading = box("heading", element("h2", {}, "Where the tokens go"), box("legend", ...keys, faded));
    this.root = element("section", { hidden: total === 0 }, heading, this.area, this.tip);
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

  showTicked(ticked: ReadonlySet<string>): void {
    this.ticked = ticked;
    for (const [tile, rows] of this.tiles)
      tile.classList.toggle(
        "ticked",
        rows.every((row) => ticked.has(row.realPath)),
      );
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.area;
    if (width * height === 0) return;
    this.tiles.clear();
    const drawn = squarify(this.shares, { x: 0, y: 0, width, height }).flatMap(([part, bounds]) => {
      const inner = {
        ...bounds,
        width: Math.max(bounds.width - SHARE_GAP, 1),
        height: Math.max(bounds.height - SHARE_GAP, 1),
      };
      return squarify(tilesOf(part.rows), inner).map(([tile, place]) => this.tile(tile, part, place));
    });
    fill(this.area, ...drawn);
    this.showTicked(this.ticked);
  }

  private tile({ rows, tokens }: Tile, { share }: ShareTotal, { x, y, width, height }: Rectangle): HTMLElement {
    const row = rows.length === 1 ? rows[0] : undefined;
    const name = row?.name ?? count(rows.length, "smaller skill");
    const roomy = width > 44 && height > 20;
    const tile = box(
      `tile ${share}${rows.every(({ reason }) => reason === "budget") ? " cut" : ""}`,
      roomy && box("", name),
      roomy && height > 36 && box("cost", figure(tokens)),
    );
    const [left, top] = [Math.round(x), Math.round(y)];
    const size = { width: `${Math.round(x + width) - left - 1}px`, height: `${Math.round(y + height) - top - 1}px` };
    tile.onpointermove = (event) => this.showTip(event, name, tokens, row);
    tile.onclick = () => this.onPick(rows);
    this.tiles.set(tile, rows);
    return styled(tile, { left: `${left}px`, top: `${top}px`, ...size });
  }

  private showTip({ clientX, clientY }: PointerEvent, name: string, tokens: number, row: SkillRow | undefined): void {
    const facts = row && ` · shown: ${shownAs(row)} · last use: ${lastUse(row, this.agent, this.now)}`;
    fill(this.tip, element("b", {}, name), box("muted", `${count(tokens, "token")} a turn`, facts), row?.description);
    this.tip.hidden = false;
    const left = Math.min(clientX + 14, document.documentElement.clientWidth - this.tip.offsetWidth - 8);
    const below = clientY + 18 + this.tip.offsetHeight < innerHeight;
    styled(this.tip, { left: `${left}px`, top: `${below ? clientY + 18 : clientY - this.tip.offsetHeight - 10}px` });
  }
}

function tilesOf(rows: SkillRow[]): Tile[] {
  const sorted = rows.toSorted((a, b) => b.tokens - a.tokens);
  const groups = [...sorted.slice(0, MAX_TILES).map((row) => [row]), sorted.slice(MAX_TILES)];
  return groups.filter((group) => group.length > 0).map((group) => ({ rows: group, tokens: tokensOf(group) }));
}
