import "./report.css";
import { MINUTE_MS } from "../../../base/time";
import type { AgentReport, DoctorReport } from "../../../library/display";
import type { PanelMessage } from "../messages";
import { AgentPage } from "./agent-page";
import { agentTabs } from "./agent-tabs";
import { box, button, element, fill } from "./dom";
import { choices, choose, send } from "./editor";

const main = document.body.appendChild(element("main", {}));
let page: AgentPage | undefined;
let shown: DoctorReport | undefined;

addEventListener("message", ({ data: message }: MessageEvent<PanelMessage>) => {
  if (message.type === "report") receiveReport(message.report, message.agent ?? choices.agent);
  else if (message.type === "saving") page?.tickBar.showSaving(message.requestId, message.saving);
  else if (message.type === "failed") {
    showNotice(`The report could not be made. ${message.message}`, button("primary", "Try again", load));
  }
});
load();

function load(): void {
  showNotice("Reading skills and history…");
  send({ type: "load" });
}

/** One change can bring the same report twice, and a redraw can swallow a click. */
function receiveReport(report: DoctorReport, wanted: string): void {
  const isSame =
    shown && JSON.stringify(report.agents) === JSON.stringify(shown.agents) && report.madeAt - shown.madeAt < MINUTE_MS;
  if (isSame && page?.agent.agent === wanted) return;
  choose({ ticked: Object.fromEntries(report.agents.map((agent) => [agent.agent, stillTicked(agent)])) });
  shown = report;
  showReport(report, wanted);
}

function showReport(report: DoctorReport, wanted: string): void {
  const agent = report.agents.find((each) => each.agent === wanted) ?? report.agents[0];
  if (!agent) {
    showNotice("No coding agent was found here. Once you have run one, this page shows what its skills cost.");
    return;
  }
  const previous = page?.agent.agent === agent.agent ? page : undefined;
  choose({ agent: agent.agent });

  // A new report arrives whenever a file changes, and must not move the focus or the scroll position.
  const focused = document.activeElement?.id ?? "";
  const place = previous?.grid.place();
  const tabs = agentTabs(report.agents, agent, (chosen) => {
    showReport(report, chosen);
    document.getElementById(`tab-${chosen}`)?.focus();
  });
  page = new AgentPage(agent, report.madeAt);
  fill(main, header(), tabs, page.root);
  if (place) page.grid.returnTo(place);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

/** A skill loses its tick once it has been parked or unparked. */
function stillTicked(after: AgentReport): string[] {
  const before = shown?.agents.find(({ agent }) => agent === after.agent) ?? after;
  const parkedIn = ({ skills }: AgentReport) => new Set(skills.filter((row) => row.parked).map((row) => row.realPath));
  const [was, is] = [parkedIn(before), parkedIn(after)];
  return (choices.ticked[after.agent] ?? []).filter((path) => was.has(path) === is.has(path));
}

function showNotice(text: string, action?: HTMLElement): void {
  page = undefined;
  fill(main, header(), element("p", { className: "empty", role: "status" }, text), action && box("empty", action));
}

function header(): HTMLElement {
  const purpose = box(
    "muted",
    "What each agent is sent about your skills on every turn, and how much of it gets used.",
  );
  return element("header", {}, element("h1", {}, "Skill Report"), purpose);
}
