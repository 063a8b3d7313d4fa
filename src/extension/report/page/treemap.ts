import { count, formatNumber } from "../../../base/text";
import type { AgentReport, SkillRow } from "../../../library/display";
import { lastUse, shownAs } from "../../../library/display";
import { box, element, fill, span, styled } from "./dom";
import { CATEGORY_LABELS, categoriesOf, layOutTiles, type RowGroup, type Tile, tokensOf } from "./tiles";

/** Where the tokens go: a tile for each listed skill, with an area to match its cost. The table has the same facts. */
export class Treemap {
  readonly root: HTMLElement;
  private readonly area = element("div", { className: "treemap", role: "img" });
  private readonly tip = element("div", { className: "tip", hidden: true });
  private readonly categories: RowGroup[];
  private readonly tiles = new Map<HTMLElement, SkillRow[]>();
  private ticked: ReadonlySet<string> = new Set();

  constructor(
    private readonly agent: AgentReport,
    private readonly now: number,
    private readonly onPick: (rows: SkillRow[]) => void,
  ) {
    this.categories = categoriesOf(agent);
    const total = tokensOf(this.categories);
    const keys = this.categories.map(({ category, rows, tokens }) => {
      const detail = ` ${count(rows.length, "skill")} · ${count(tokens, "token")}`;
      return span(
        "key",
        span(`swatch ${category}`),
        element("b", {}, `${CATEGORY_LABELS[category]} ${Math.round((100 * tokens) / total) || "<1"}%`),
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
    fill(this.area, ...layOutTiles(this.categories, width, height).map((tile) => this.tile(tile)));
    this.showTicked(this.ticked);
  }

  private tile({ category, rows, tokens, left, top, width, height }: Tile): HTMLElement {
    const row = rows.length === 1 ? rows[0] : undefined;
    const name = row?.name ?? count(rows.length, "smaller skill");
    const roomy = width > 44 && height > 20;
    const tile = box(
      `tile ${category}${rows.every(({ reason }) => reason === "budget") ? " cut" : ""}`,
      roomy && box("", name),
      roomy && height > 36 && box("cost", formatNumber(tokens)),
    );
    tile.onpointermove = (event) => this.showTip(event, name, tokens, row);
    tile.onclick = () => this.onPick(rows);
    this.tiles.set(tile, rows);
    return styled(tile, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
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
