// How the terminal, the tree and the report page say the same things. It also runs in the browser.

import type { Visibility } from "../agents/visibility";
import { count } from "../base/text";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../base/time";
import type { AgentReport, ListingTotals, Saving, SkillRow } from "./report";

const MONTHS = "January February March April May June July August September October November December".split(" ");
const TIME_UNITS = [
  ["year", 365 * DAY_MS],
  ["month", 30 * DAY_MS],
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
] as const;

/** Formats a date such as "3 December". The year is added once it could be mistaken. */
export function formatDay(at: number, now: number): string {
  const date = new Date(at);
  const year = now - at > 300 * DAY_MS ? ` ${date.getFullYear()}` : "";
  return `${date.getDate()} ${MONTHS[date.getMonth()]}${year}`;
}

export function ago(at: number, now: number): string {
  const unit = TIME_UNITS.find(([name, length]) => now - at >= length * (name === "month" ? 2 : 1));
  return unit ? `${count(Math.floor((now - at) / unit[1]), unit[0])} ago` : "just now";
}

export function lastUse(
  row: Pick<SkillRow, "uses" | "lastUsed">,
  agent: Pick<AgentReport, "history">,
  now: number,
): string {
  if (row.lastUsed !== null) return ago(row.lastUsed, now);
  if (row.uses > 0) return "undated";
  return agent.history.since === null ? "no history" : "never";
}

/** Says how a skill is shown, and why: "full", "name (budget)", "absent (parked)". */
export function shownAs({ shown, reason }: Visibility): string {
  return reason ? `${shown} (${reason})` : shown;
}

/** Says what the budget cuts from a listing. Returns undefined when it all fits. */
export function describeCuts({ descriptionsCut, leftOut, withheld }: ListingTotals): string | undefined {
  const losses = [
    descriptionsCut > 0 && `${count(descriptionsCut, "description")} ${withheld ? "not sent" : "cut"}`,
    leftOut > 0 && `${count(leftOut, "skill")} left out`,
  ];
  return losses.filter(Boolean).join(", ") || undefined;
}

/** Returns words that follow "parking them", such as "saves 6,400 tokens a turn and gives 7 descriptions back". */
export function describeSaving({ tokensBefore, tokensAfter, descriptionsBack }: Saving, estimated: boolean): string {
  const saved = tokensBefore - tokensAfter;
  const tokens = `${estimated ? "about " : ""}${count(Math.abs(saved), "token")} a turn`;
  const back = `gives ${count(descriptionsBack, "description")} back`;
  if (saved > 0) return descriptionsBack > 0 ? `saves ${tokens} and ${back}` : `saves ${tokens}`;
  if (descriptionsBack > 0) return saved === 0 ? back : `${back}, for ${tokens} more`;
  return saved === 0 ? "saves no tokens" : `costs ${tokens} more`;
}

export function historyLine({ history }: AgentReport, now: number): string {
  return history.since === null ? "No history, so uses are unknown" : `History since ${formatDay(history.since, now)}`;
}

export function hookLine({ hook, drift }: AgentReport, now: number): string {
  if (!hook.connected) return "Not connected";
  if (drift.length > 0) return "The set-up needs attention";
  return hook.lastRan === null
    ? "Connected; the hook has not run yet"
    : `Connected; the hook last ran ${ago(hook.lastRan, now)}`;
}

export function modelLine({ listing: { model } }: AgentReport): string | undefined {
  return model ? `Model: ${model.name} (${model.source})` : undefined;
}
