import { formatNumber } from "../../../base/text";
import type { AgentReport, SkillRow } from "../../../library/display";
import { categoryOf, lastUse, type SortKey, shownAs } from "../../../library/display";
import { box, button, element, fill, percent, span, styled } from "./dom";
import { choices, send } from "./editor";

/** This must match `--row` in the stylesheet. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 8;

const COLUMNS: { key: SortKey; label: string; largestFirst?: true }[] = [
  { key: "name", label: "Skill" },
  { key: "source", label: "Source" },
  { key: "shown", label: "Shown" },
  { key: "tokens", label: "Tokens", largestFirst: true },
  { key: "7d", label: "7d tokens", largestFirst: true },
  { key: "uses", label: "Uses", largestFirst: true },
  { key: "last", label: "Last use", largestFirst: true },
];

export interface GridOwner {
  ticked: ReadonlySet<string>;
  /** Ticks them all, or unticks them if all are ticked. */
  toggle(rows: SkillRow[]): void;
  sortBy(key: SortKey): void;
}

interface ScrollPosition {
  scrollTop: number;
  active: number;
}

export function isTickable(row: SkillRow): boolean {
  return row.realPath !== "" && (row.parkable || row.parked);
}

/** The table. Only the rows in view exist, so its speed does not depend on how many skills there are. */
export class SkillGrid {
  readonly root = element("div", {
    className: "grid",
    id: "grid",
    role: "grid",
    tabIndex: 0,
    ariaMultiSelectable: "true",
  });
  private readonly all = element("input", { type: "checkbox", id: "tick-all", ariaLabel: "Tick every skill shown" });
  private readonly body = element("div", { className: "rows", role: "rowgroup" });
  private readonly headers = new Map<SortKey, HTMLElement>();
  private readonly drawn = new Map<number, HTMLElement>();
  private readonly mostTokens: number;
  private rows: SkillRow[] = [];
  private active = 0;

  constructor(
    private readonly agent: AgentReport,
    private readonly now: number,
    private readonly owner: GridOwner,
  ) {
    this.mostTokens = agent.skills.reduce((most, { tokens }) => Math.max(most, tokens), 0);
    for (const { key, label } of COLUMNS) {
      const sorter = Object.assign(
        button("sorter", label, () => owner.sortBy(key)),
        { id: `sort-${key}` },
      );
      this.headers.set(key, element("div", { className: `by-${key}`, role: "columnheader" }, sorter));
    }
    const corner = element("div", { role: "columnheader" }, this.all);
    const head = element(
      "div",
      { className: "row head", role: "row", ariaRowIndex: "1" },
      corner,
      ...this.headers.values(),
    );
    fill(this.root, head, this.body);
    this.root.ariaLabel = "Skills. Arrow keys move, Space ticks, Enter opens.";
    this.root.classList.toggle(
      "no-7d",
      agent.skills.every(({ tokens7d }) => tokens7d === null),
    );
    this.all.onchange = () => owner.toggle(this.rows);
    this.root.onscroll = () => this.draw();
    this.root.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.draw()).observe(this.root);
  }

  show(rows: SkillRow[]): void {
    this.rows = rows;
    this.active = 0;
    this.drawn.clear();
    this.root.scrollTop = 0;
    this.root.ariaRowCount = String(rows.length + 1);
    fill(this.body, rows.length === 0 && box("empty muted", "No skill matches."));
    this.body.style.height = `${Math.max(rows.length, 3) * ROW_HEIGHT}px`;
    for (const { key, largestFirst = false } of COLUMNS) {
      const direction = largestFirst === choices.reversed ? "ascending" : "descending";
      this.headers.get(key)?.setAttribute("aria-sort", key === choices.sort ? direction : "none");
    }
    this.showTicked();
  }

  showTicked(): void {
    const tickable = this.rows.filter(isTickable);
    const ticked = tickable.filter((row) => this.owner.ticked.has(row.realPath)).length;
    this.all.disabled = tickable.length === 0;
    this.all.checked = ticked > 0 && ticked === tickable.length;
    this.all.indeterminate = ticked > 0 && ticked < tickable.length;
    this.draw();
  }

  reveal(row: SkillRow): void {
    if (this.rows.includes(row)) this.moveTo(this.rows.indexOf(row));
  }

  place(): ScrollPosition {
    return { scrollTop: this.root.scrollTop, active: this.active };
  }

  returnTo({ scrollTop, active }: ScrollPosition): void {
    this.root.scrollTop = scrollTop;
    this.active = Math.max(Math.min(active, this.rows.length - 1), 0);
    this.draw();
  }

  private draw(): void {
    const { scrollTop, clientHeight } = this.root;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    for (const [index, line] of this.drawn) {
      if (index >= first && index < end) continue;
      line.remove();
      this.drawn.delete(index);
    }
    this.rows.slice(first, end).forEach((row, offset) => {
      const index = first + offset;
      const line = this.drawn.get(index) ?? this.body.appendChild(this.line(row, index));
      this.drawn.set(index, line);
      const ticked = isTickable(row) && this.owner.ticked.has(row.realPath);
      line.ariaSelected = String(ticked);
      line.classList.toggle("active", index === this.active);
      for (const tick of line.getElementsByTagName("input")) tick.checked = ticked;
    });
    this.root.setAttribute("aria-activedescendant", this.drawn.get(this.active)?.id ?? "");
  }

  private line(row: SkillRow, index: number): HTMLElement {
    const cell = (key: string, ...children: (Node | string | false)[]) =>
      element("div", { className: `by-${key}`, role: "gridcell" }, ...children);
    const name = span(row.realPath ? "name link" : "name", row.name);
    name.onclick = (event) => {
      event.stopPropagation();
      open(row);
    };
    const about = row.description ? span("muted", row.description) : span("muted origin", row.source);
    const gauge = styled(box(categoryOf(row, this.agent)), { width: percent(row.tokens, this.mostTokens) });
    const line = element(
      "div",
      { className: "row", role: "row", id: `row-${index}`, ariaRowIndex: String(index + 2) },
      cell("tick", isTickable(row) && element("input", { type: "checkbox", tabIndex: -1, ariaLabel: row.name })),
      Object.assign(cell("name", name, about), { title: row.description }),
      Object.assign(cell("source", row.source), { title: row.path }),
      Object.assign(cell("shown", span(`badge why-${row.reason ?? "none"}`, shownAs(row))), { title: row.note ?? "" }),
      cell("tokens", box("gauge", gauge), span("", formatNumber(row.tokens))),
      cell("7d", row.tokens7d ? formatNumber(row.tokens7d) : span("muted", "–")),
      cell("uses", row.uses > 0 ? formatNumber(row.uses) : span("muted", "–")),
      cell("last", span(row.uses > 0 ? "" : "muted", lastUse(row, this.agent, this.now))),
    );
    line.onclick = ({ shiftKey }) => {
      const anchor = shiftKey ? this.active : index;
      this.active = index;
      this.root.focus({ preventScroll: true });
      this.owner.toggle(this.rows.slice(Math.min(anchor, index), Math.max(anchor, index) + 1));
    };
    return styled(line, { top: `${index * ROW_HEIGHT}px` });
  }

  private press(event: KeyboardEvent): void {
    const row = this.rows[this.active];
    if (event.target !== this.root || !row) return;
    const page = Math.floor(this.root.clientHeight / ROW_HEIGHT) - 2;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
      event.key
    ];
    if (step) this.moveTo(this.active + step);
    else if (event.key === " ") this.owner.toggle([row]);
    else if (event.key === "Enter") open(row);
    else if (event.key === "a" && (event.ctrlKey || event.metaKey)) this.owner.toggle(this.rows);
    else return;
    event.preventDefault();
    event.stopPropagation();
    this.drawn.get(this.active)?.scrollIntoView({ block: "nearest" });
  }

  private moveTo(index: number): void {
    this.active = Math.min(Math.max(index, 0), this.rows.length - 1);
    const top = this.active * ROW_HEIGHT;
    // The header covers one row's height of the view.
    const lowest = top + 2 * ROW_HEIGHT - this.root.clientHeight;
    this.root.scrollTop = Math.max(Math.min(this.root.scrollTop, top), lowest);
    this.draw();
  }
}

function open({ realPath }: SkillRow): void {
  if (realPath) send({ type: "open", path: realPath });
}
