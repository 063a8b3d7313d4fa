import "./offers.css";
import { count, formatNumber } from "../../../base/text";
import type { OfferDay, OffersReport } from "../../../library/display";
import {
  ago,
  formatDay,
  formatEstimate,
  netSaving,
  OUTCOME_LABELS,
  offersAndTaken,
  oftenIgnored,
  savingParts,
} from "../../../library/display";
import { box, element, percent, span, styled } from "./dom";
import { send } from "./editor";

const MAX_IGNORED = 5;

/** The parts of a day's bar, from the bottom up. */
const PARTS: [className: string, label: string, size: (day: OfferDay) => number][] = [
  ["taken", "Taken", ({ taken }) => taken ?? 0],
  ["ignored", "Ignored", ({ ignored }) => ignored],
  ["unknown", "Unknown", ({ unknown }) => unknown],
  [
    "other",
    "Loaded before, or not yet",
    ({ offers, taken, ignored, unknown }) => offers - (taken ?? 0) - ignored - unknown,
  ],
];

/** Returns what the hook has done for one agent: the totals, each of the last 30 days, and the latest offers. */
export function offersSection(offers: OffersReport, now: number): HTMLElement {
  const period = span("muted", `Since ${formatDay(offers.since, now)}, in all projects`);
  const details =
    offers.latest.length > 0
      ? box("offer-details", chart(offers, now), latest(offers, now))
      : element("p", { className: "muted" }, "No prompt of the last 30 days has called for a parked or cut skill.");
  return element(
    "section",
    { className: "offers" },
    box("heading", element("h2", {}, "What the hook did"), period),
    box("offer-panel", totals(offers), details, ignoredLine(offers)),
  );
}

function totals(report: OffersReport): HTMLElement {
  const { prompts, offers, taken, unknown } = report;
  const net = netSaving(report);
  const total = (value: string, label: string, note?: string | false) =>
    box("", span("total", value), ` ${label}`, note && box("muted", note));
  const known = offers - unknown;
  const share =
    known > 0 &&
    `${Math.round((100 * (taken ?? 0)) / known)}% of ${unknown > 0 ? `the ${formatNumber(known)} with a known outcome` : "offers"}`;
  return box(
    "offer-totals",
    total(formatNumber(prompts), prompts === 1 ? "prompt received" : "prompts received"),
    total(formatNumber(offers), offers === 1 ? "offer" : "offers"),
    taken === null
      ? total("?", "taken", "The agent's history cannot tell")
      : total(formatNumber(taken), "taken", share),
    total(`~${formatEstimate(net)}`, net < 0 ? "tokens more" : "tokens saved", savingParts(report)),
  );
}

/** Prompts far outnumber offers, so each has a scale of its own. */
function chart({ days }: OffersReport, now: number): HTMLElement {
  const most = (key: "offers" | "prompts") => Math.max(...days.map((each) => each[key]));
  const bar = (className: string, size: number, whole: number) =>
    size > 0 && styled(box(className), { height: percent(size, whole) });
  const columns = days.map((each) => {
    const title = `${formatDay(each.start, now)}: ${count(each.prompts, "prompt")}, ${offersAndTaken(each)}`;
    return element(
      "div",
      { className: "day", role: "listitem", title, ariaLabel: title },
      box("day-offers", ...PARTS.map(([className, , size]) => bar(className, size(each), most("offers")))),
      box("day-prompts", bar("other", each.prompts, most("prompts"))),
    );
  });
  const legend = PARTS.filter(([, , size]) => days.some((each) => size(each) > 0)).map(([className, label]) =>
    span(className, span("swatch"), label),
  );
  const scale = (key: "offers" | "prompts") =>
    box(`day-${key}`, element("b", {}, formatNumber(most(key))), most(key) === 1 ? key.slice(0, -1) : key);
  return box(
    "",
    box("heading", element("h3", {}, "Last 30 days"), box("legend", ...legend)),
    box(
      "offer-chart",
      element("div", { className: "day-scale muted", ariaHidden: "true" }, scale("offers"), scale("prompts")),
      element("div", { className: "days", role: "list", ariaLabel: "Prompts and offers by day" }, ...columns),
      box("day-dates spread muted", span("", formatDay(days[0]?.start ?? now, now)), span("", "Today")),
    ),
  );
}

function latest({ latest }: OffersReport, now: number): HTMLElement {
  const head = ["Latest offers", "Project", "Score", "When", "Outcome"].map((title) =>
    element("th", { scope: "col" }, title),
  );
  const rows = latest.map((offer) =>
    element(
      "tr",
      {},
      element("td", { title: offer.name }, skillLink(offer)),
      element("td", { className: "muted", title: offer.project }, offer.project.split(/[\\/]/).at(-1)),
      element("td", {}, formatNumber(offer.score)),
      element("td", { className: "muted" }, ago(offer.at, now)),
      element("td", { className: offer.outcome }, span("swatch"), OUTCOME_LABELS[offer.outcome]),
    ),
  );
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return box("offer-list", table);
}

function ignoredLine(offers: OffersReport): HTMLElement | undefined {
  const skills = oftenIgnored(offers)
    .slice(0, MAX_IGNORED)
    .map((skill) =>
      span("", skillLink(skill), span("muted", ` ${formatNumber(skill.ignored)} of ${formatNumber(skill.offers)}`)),
    );
  return skills.length > 0 ? box("offer-ignored", element("h3", {}, "Most often ignored"), ...skills) : undefined;
}

function skillLink({ name, realPath: path }: { name: string; realPath?: string }): HTMLElement {
  const label = element("bdi", {}, name);
  return path ? element("button", { className: "link", onclick: () => send({ type: "open", path }) }, label) : label;
}
