import { formatNumber, wordFilter } from "../../../base/text";
import type { AgentReport, SkillRow } from "../../../library/display";
import { chooseRows, FILTERS, type SortKey } from "../../../library/display";
import { adviceList } from "./advice-list";
import { competingList } from "./competing";
import { box, element, span } from "./dom";
import { choices, choose } from "./editor";
import { offersSection } from "./offers";
import { type GridOwner, isTickable, SkillGrid } from "./skill-grid";
import { TickBar } from "./tick-bar";
import { Treemap } from "./treemap";

/** Everything about one agent. It owns the ticks, which the treemap, the table and the bar all show. */
export class AgentPage implements GridOwner {
  readonly root: HTMLElement;
  readonly ticked: Set<string>;
  readonly tickBar: TickBar;
  readonly grid: SkillGrid;
  private readonly treemap: Treemap;
  private readonly chips = new Map<string, HTMLElement>();

  constructor(
    readonly agent: AgentReport,
    now: number,
  ) {
    const tickable = new Set(agent.skills.filter(isTickable).map((row) => row.realPath));
    this.ticked = new Set(choices.ticked[agent.agent]?.filter((path) => tickable.has(path)));
    this.grid = new SkillGrid(agent, now, this);
    this.treemap = new Treemap(agent, now, (rows) => {
      this.toggle(rows);
      if (rows[0]) this.grid.reveal(rows[0]);
    });
    this.tickBar = new TickBar(agent, () => this.toggle(agent.skills.filter((row) => this.ticked.has(row.realPath))));
    const table = element(
      "section",
      { className: "table" },
      box("heading", element("h2", {}, "Skills"), this.filterBar()),
      this.grid.root,
    );
    const offers = agent.offers && offersSection(agent.offers, now);
    const sections = [
      adviceList(agent, now),
      competingList(agent),
      offers,
      this.treemap.root,
      table,
      tickable.size > 0 && this.tickBar.root,
    ];
    this.root = element("div", { role: "tabpanel", ariaLabel: agent.title }, ...sections);
    this.showRows();
    this.showTicked();
  }

  toggle(rows: SkillRow[]): void {
    const paths = rows.filter(isTickable).map((row) => row.realPath);
    const change = paths.every((path) => this.ticked.has(path)) ? "delete" : "add";
    for (const path of paths) this.ticked[change](path);
    this.showTicked();
  }

  sortBy(sort: SortKey): void {
    choose({ sort, reversed: sort === choices.sort && !choices.reversed });
    this.showRows();
  }

  private filterBar(): HTMLElement {
    for (const [filter, { label, accepts }] of FILTERS) {
      const total = this.agent.skills.filter((row) => accepts(row, this.agent)).length;
      const onclick = () => {
        choose({ only: filter });
        this.showRows();
      };
      const chip = element(
        "button",
        { className: "chip", id: `filter-${filter}`, onclick },
        label,
        span("muted", ` ${formatNumber(total)}`),
      );
      if (total > 0) this.chips.set(filter, chip);
    }
    if (!this.chips.has(choices.only)) choose({ only: "all" });
    const search = element("input", {
      type: "search",
      id: "search",
      placeholder: "Filter",
      ariaLabel: "Filter skills",
      value: choices.search,
    });
    search.oninput = () => {
      choose({ search: search.value });
      this.showRows();
    };
    return box("filters", ...this.chips.values(), search);
  }

  private showRows(): void {
    const passes = wordFilter(choices.search);
    const rows = chooseRows(this.agent, choices).filter((row) =>
      passes(row.name, folderOf(row), row.source, row.description),
    );
    for (const [filter, chip] of this.chips) chip.ariaPressed = String(filter === choices.only);
    this.grid.show(rows);
  }

  private showTicked(): void {
    choose({ ticked: { ...choices.ticked, [this.agent.agent]: [...this.ticked] } });
    for (const view of [this.grid, this.treemap, this.tickBar]) view.showTicked(this.ticked);
  }
}

function folderOf({ path }: SkillRow): string {
  return path.split(/[\\/]/).at(-2) ?? "";
}
