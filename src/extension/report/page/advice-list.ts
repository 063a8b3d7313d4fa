import { count } from "../../../base/text";
import type { Advice, AgentReport } from "../../../library/display";
import { historyLine, hookLine, modelLine } from "../../../library/display";
import { box, button, element, span } from "./dom";
import { choices, choose, send } from "./editor";

const MAX_GAPS = 20;

/** Draws what the figures rest on, and each piece of advice beside the button that acts on it. */
export function adviceList(agent: AgentReport, now: number): HTMLElement {
  const facts = [modelLine(agent), historyLine(agent, now), hookLine(agent, now)].filter(Boolean).join(" · ");
  const listing = button("link", "Show the listing", () => send({ type: "listing", agent: agent.agent }));
  // One plan repairs all that can be repaired, so one button is enough.
  const repair = agent.drift.find(({ command }) => command);
  const hasAction = (advice: Advice) => advice.kind !== "repair" || advice === repair;
  const items = [...agent.drift, ...agent.advice].map((advice) =>
    element("li", { className: advice.kind }, span("", advice.message), hasAction(advice) && actionFor(advice, agent)),
  );
  return element(
    "section",
    {},
    box("heading", element("h2", {}, agent.title), span("muted", `${facts} · `, listing)),
    items.length > 0 && element("ul", { className: "advice" }, ...items),
    caveatList(agent),
  );
}

function actionFor({ kind, command, targets = [] }: Advice, { agent, unused }: AgentReport): HTMLElement | undefined {
  const [plugin = ""] = targets;
  if (!command) return undefined;
  if (kind === "park-fit") return button("primary", "Fit the listing…", () => send({ type: kind, agent }));
  if (kind === "park-unused") {
    return button("secondary", `Park ${count(unused?.paths.length ?? 0, "unused skill")}…`, () =>
      send({ type: kind, agent }),
    );
  }
  if (kind === "park-plugin") return button("secondary", "Park plugin…", () => send({ type: kind, agent, plugin }));
  if (kind === "park-rivals") return button("secondary", "Park…", () => send({ type: "park", agent, paths: targets }));
  if (kind === "unpark") return button("secondary", "Unpark…", () => send({ type: kind, agent, paths: targets }));
  if (kind === "disable") return button("secondary", "Disable…", () => send({ type: kind, agent, paths: targets }));
  if (kind === "connect") return button("secondary", "Connect…", () => send({ type: kind, agent }));
  if (kind === "repair") return button("primary", "Repair…", () => send({ type: kind, agent }));
  return element("code", {}, command);
}

function caveatList({ listing, problems, history: { gaps } }: AgentReport): HTMLElement | undefined {
  const files = [...problems, ...gaps.slice(0, MAX_GAPS)].map(({ path, message }) => `${path}: ${message}`);
  const caveats = [...files, ...(listing.notes ?? [])];
  if (caveats.length === 0) return undefined;
  const headlines = [
    problems.length > 0 && `${count(problems.length, "settings file")} cannot be used`,
    gaps.length > 0 && `History has gaps in ${count(gaps.length, "file")}, so some uses may be missing`,
  ];
  const summary = element("summary", {}, headlines.filter(Boolean).join(". ") || "What these figures assume");
  const ontoggle = ({ newState }: ToggleEvent) => choose({ caveats: newState === "open" });
  return element(
    "details",
    { className: "muted", open: choices.caveats, ontoggle },
    summary,
    ...caveats.map((caveat) => box("", caveat)),
  );
}
