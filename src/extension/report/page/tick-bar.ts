import { count, formatNumber } from "../../../base/text";
import type { AgentReport, Saving } from "../../../library/display";
import { describeSaving } from "../../../library/display";
import { box, button, element, fill, span } from "./dom";
import { send } from "./editor";

let lastRequestId = 0;

/** Says what parking the ticked skills would save. Under a budget their costs do not add up, so it asks the library. */
export class TickBar {
  readonly root: HTMLElement;
  private readonly summary = element("span", { className: "saving", role: "status" });
  private readonly park = button("primary", "", () => this.act("park", this.toPark));
  private readonly unpark = button("secondary", "", () => this.act("unpark", this.toUnpark));
  private toPark: string[] = [];
  private toUnpark: string[] = [];
  /** One request is out at a time, so fast ticking builds no queue. */
  private pending: { requestId: number; paths: string[] } | undefined;

  constructor(
    private readonly agent: AgentReport,
    onClear: () => void,
  ) {
    this.root = box(
      "tick-area",
      box("tick-bar", this.summary, button("secondary", "Clear", onClear), this.unpark, this.park),
    );
  }

  showTicked(ticked: ReadonlySet<string>): void {
    const rows = this.agent.skills.filter((row) => ticked.has(row.realPath));
    this.toPark = rows.filter((row) => row.parkable).map((row) => row.realPath);
    this.toUnpark = rows.filter((row) => row.parked).map((row) => row.realPath);
    Object.assign(this.park, {
      hidden: this.toPark.length === 0,
      textContent: `Park ${formatNumber(this.toPark.length)}…`,
    });
    Object.assign(this.unpark, {
      hidden: this.toUnpark.length === 0,
      textContent: `Unpark ${formatNumber(this.toUnpark.length)}…`,
    });
    this.root.classList.toggle("idle", rows.length === 0);
    this.summary.ariaBusy = String(this.toPark.length > 0);
    if (this.toPark.length > 0) this.ask();
    else if (rows.length > 0) fill(this.summary, `${count(this.toUnpark.length, "parked skill")} ticked.`);
    else fill(this.summary, span("muted", "Tick skills to see what parking them would save."));
  }

  showSaving(requestId: number, saving: Saving | null): void {
    if (requestId !== this.pending?.requestId) return;
    const current = this.pending.paths === this.toPark;
    this.pending = undefined;
    if (!current) {
      if (this.toPark.length > 0) this.ask();
      return;
    }
    const parking = `Parking ${count(this.toPark.length, "skill")} `;
    this.summary.ariaBusy = "false";
    if (!saving) fill(this.summary, parking, "could not be previewed.");
    else {
      const change = span(
        "muted",
        ` ${formatNumber(saving.tokensBefore)} → ${formatNumber(saving.tokensAfter)} tokens`,
      );
      fill(this.summary, parking, element("b", {}, describeSaving(saving, this.agent.listing.estimated)), ".", change);
    }
  }

  private ask(): void {
    if (this.pending) return;
    this.pending = { requestId: ++lastRequestId, paths: this.toPark };
    send({ type: "saving", agent: this.agent.agent, ...this.pending });
  }

  private act(type: "park" | "unpark", paths: string[]): void {
    send({ type, agent: this.agent.agent, paths });
  }
}
