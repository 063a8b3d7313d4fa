import { count, formatNumber } from "../../../base/text";
import type { AgentReport } from "../../../library/display";
import { describeCuts, isListed } from "../../../library/display";
import { box, element, percent, span, styled } from "./dom";
import { categoriesOf } from "./tiles";

/** Returns a card with a budget bar for each agent. They work as tabs. */
export function agentTabs(agents: AgentReport[], chosen: AgentReport, onChoose: (agent: string) => void): HTMLElement {
  const tabs = agents.map((agent, index) => {
    const onkeydown = ({ key }: KeyboardEvent) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
      const next = step && agents.at((index + step) % agents.length);
      if (next) onChoose(next.agent);
    };
    const selected = agent === chosen;
    const onclick = () => onChoose(agent.agent);
    const state = { id: `tab-${agent.agent}`, ariaSelected: String(selected), tabIndex: selected ? 0 : -1 };
    return element("button", { className: "card", role: "tab", onclick, onkeydown, ...state }, ...card(agent));
  });
  return element("div", { className: "cards", role: "tablist", ariaLabel: "Agents" }, ...tabs);
}

function card(agent: AgentReport): HTMLElement[] {
  const { tokens, uncutTokens, budgetTokens, estimated, changed } = agent.listing;
  const losses = describeCuts(agent.listing);
  const noBudget = changed ? "As last sent" : "No budget";
  const budget = budgetTokens === null ? noBudget : `Budget ${formatNumber(budgetTokens)}`;
  return [
    box("spread", span("title", agent.title), span("muted", count(agent.skills.filter(isListed).length, "skill"))),
    box("", span("total", `${estimated ? "≈ " : ""}${formatNumber(tokens)}`), span("muted", " tokens a turn")),
    budgetBar(agent),
    box(
      "spread muted",
      span("", estimated ? "Estimate" : budget),
      uncutTokens > tokens && span("", `${formatNumber(uncutTokens)} uncut`),
    ),
    losses ? box("verdict warning", losses) : box("verdict fine", estimated ? "No cut is known" : "Nothing is cut"),
  ];
}

/** Draws what is sent, by category; then, hatched, what the budget cuts off; and a mark at the budget. */
function budgetBar(agent: AgentReport): HTMLElement {
  const { tokens, uncutTokens, budgetTokens } = agent.listing;
  const scale = Math.max(tokens, uncutTokens, budgetTokens ?? 0);
  const segments = categoriesOf(agent).map((part) => styled(box(part.category), { flexGrow: String(part.tokens) }));
  return element(
    "div",
    { className: "bar", ariaHidden: "true" },
    styled(box("sent", ...segments), { width: percent(tokens, scale) }),
    styled(box("lost"), { width: percent(Math.max(uncutTokens - tokens, 0), scale) }),
    budgetTokens !== null && styled(box("limit"), { left: percent(budgetTokens, scale) }),
  );
}
