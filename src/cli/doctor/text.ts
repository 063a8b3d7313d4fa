import { sep } from "node:path";
import { sum } from "../../base/collections";
import { type Host, shortPath } from "../../base/host";
import { count, formatNumber, oneLine, truncatedList } from "../../base/text";
import type { AgentReport, DoctorReport, SkillRow } from "../../library/display";
import {
  chooseRows,
  describeCuts,
  historyLine,
  hookLine,
  isListed,
  isNeverUsed,
  lastUse,
  modelLine,
  type RowChoice,
  shownAs,
} from "../../library/display";
import { type Column, Layout, type Tone } from "./layout";
import { OFFERS_COLUMN, writeOffers } from "./offers";

export interface TextOptions extends RowChoice {
  /** The limit applies to each table and list. */
  maxRows: number;
  width: number;
  colour: boolean;
}

const BAR_WIDTH = 48;
const MAX_LISTED = 5;
const REASON_TONES: Record<string, Tone> = { budget: "yellow", parked: "green", unreadable: "yellow" };

/** The totals and the advice come last, because the end of the output is what stays on the screen. */
export function reportText(host: Host, report: DoctorReport, options: TextOptions): string {
  const out = new Layout(options.width, options.colour);
  for (const agent of report.agents) {
    writeTotals(out, agent, report.madeAt);
    writeSkills(out, agent, report.madeAt, options);
    if (agent.offers) writeOffers(out, agent.offers, report.madeAt);
    writeFindings(out, host, agent, options);
    out.blank();
  }
  if (report.agents.length === 0)
    out.paragraph("No agent was found here. To see what one would be sent, name it: --agent claude");
  else {
    if (report.agents.length > 1) out.table(SUMMARY_COLUMNS, report.agents);
    writeAdvice(out, report.agents);
  }
  return `${out.lines.join("\n")}\n`;
}

function writeTotals(out: Layout, agent: AgentReport, now: number): void {
  const { listing } = agent;
  const listed = agent.skills.filter(isListed);
  const builtIns = listed.filter(isBuiltIn).length;
  const skills = count(listed.length - builtIns, "skill") + (builtIns > 0 ? ` and ${count(builtIns, "built-in")}` : "");
  const tokens = `${listing.estimated ? "an estimated " : ""}${count(listing.tokens, "token")} a turn`;
  out.paragraph(`${agent.title}: ${skills}, ${tokens}`, { tone: "bold" });
  const losses = describeCuts(listing);
  const cause = listing.changed ? "As last sent, by its transcript." : listing.withheld;
  if (cause && losses)
    out.paragraph(`${cause} Uncut, the listing needs ${count(listing.uncutTokens, "token")}: ${losses}.`, {
      tone: "yellow",
    });
  else if (listing.changed) out.paragraph(`${cause} Nothing is cut.`);
  else if (listing.budgetTokens === null)
    out.paragraph(listing.estimated ? "No budget is known." : "No budget: everything is sent.");
  else {
    out.lines.push(budgetBar(out, listing.budgetTokens, Math.max(listing.tokens, listing.uncutTokens)));
    const verdict = losses
      ? `Uncut, the listing needs ${formatNumber(listing.uncutTokens)}: ${losses}.`
      : "Nothing is cut.";
    out.paragraph(`The budget is ${count(listing.budgetTokens, "token")}. ${verdict}`, {
      tone: losses ? "yellow" : undefined,
    });
  }
  const facts = [modelLine(agent), historyLine(agent, now), hookLine(agent, now)].flatMap((fact) =>
    fact ? `${fact}.` : [],
  );
  out.paragraph([...facts, ...(listing.notes ?? [])].join(" "), { tone: "dim" });
}

/** Draws the part of the listing that fits the budget, and then either the room left or the overflow. */
function budgetBar(out: Layout, budget: number, wanted: number): string {
  const width = Math.min(BAR_WIDTH, out.width) - 1;
  const filled = Math.round((width * Math.min(budget, wanted)) / Math.max(budget, wanted, 1));
  const fits = out.paint("█".repeat(filled), "blue");
  if (wanted > budget) return `${fits}│${out.paint("▒".repeat(width - filled), "yellow")}`;
  return `${fits}${out.paint("·".repeat(width - filled), "dim")}│`;
}

function writeSkills(out: Layout, agent: AgentReport, now: number, options: TextOptions): void {
  const chosen = chooseRows(agent, options);
  // Built-ins are among the costliest, and would push the user's own skills out of a short table.
  const rows = chosen.length > options.maxRows ? chosen.filter((row) => !isBuiltIn(row)) : chosen;
  if (chosen.length === 0) return;
  const tone = (row: SkillRow) => (row.uses > 0 ? undefined : "dim");
  const week: Column<SkillRow> = {
    title: "7d tokens",
    text: (row) => formatNumber(row.tokens7d ?? 0),
    right: true,
    tone,
    dropOrder: 2,
  };
  const columns: Column<SkillRow>[] = [
    { title: "Skill", text: (row) => row.name, minWidth: 24 },
    {
      title: "Source",
      text: ({ source }) => source.replace(/[\\/]skills$/, ""),
      tone: () => "dim",
      minWidth: 12,
      dropOrder: 1,
    },
    {
      title: "Shown",
      text: shownAs,
      tone: (row) => (row.reason ? (REASON_TONES[row.reason] ?? "dim") : undefined),
      dropOrder: 4,
    },
    { title: "Tokens", text: (row) => formatNumber(row.tokens), right: true },
    ...(rows.some((row) => row.tokens7d !== null) ? [week] : []),
    {
      title: "Uses",
      text: (row) => (row.uses === 0 && agent.history.since === null ? "-" : formatNumber(row.uses)),
      right: true,
      tone,
    },
    { title: "Last use", text: (row) => lastUse(row, agent, now), tone, dropOrder: 3 },
    ...(rows.some((row) => row.offered.offers > 0) ? [OFFERS_COLUMN] : []),
  ];
  out.blank();
  const shown = rows.slice(0, options.maxRows);
  if (shown.length > 0) out.table(columns, shown);
  const more = chosen.length - shown.length;
  const what = shown.length === rows.length ? count(more, "built-in") : `${formatNumber(more)} more`;
  if (more > 0) out.paragraph(`… and ${what}. Add --all, or --only cut, unused or used.`, { tone: "dim" });
}

function writeFindings(out: Layout, host: Host, agent: AgentReport, { maxRows }: TextOptions): void {
  const short = (path: string) => shortPath(host, path);
  const list = (title: string, items: string[]) => {
    if (items.length === 0) return;
    const shown = Number.isFinite(maxRows) ? items.slice(0, MAX_LISTED) : items;
    out.paragraph(`${title}:`);
    for (const item of shown) out.paragraph(item, { lead: "  - " });
    if (shown.length < items.length)
      out.paragraph(`… and ${formatNumber(items.length - shown.length)} more`, { lead: "    ", tone: "dim" });
  };
  const withProblem = ({ path, message }: { path: string; message: string }) =>
    `${short(path)}: ${message.replaceAll(host.home + sep, `~${sep}`)}`;
  const withReason = (reason: string) =>
    agent.skills
      .filter((row) => row.reason === reason)
      .map((row) => withProblem({ path: row.path || row.name, message: row.note ?? reason }));

  out.blank();
  const never = agent.skills.filter((row) => isNeverUsed(row, agent));
  const tokens = sum(never, (row) => row.tokens);
  if (never.length > 0)
    out.paragraph(`Never used: ${count(never.length, "skill")}, taking ${count(tokens, "token")} a turn.`);
  list(
    "Unused plugins",
    agent.unusedPlugins.map(
      ({ id, skills, tokens }) => `${id}: ${count(skills, "skill")}, ${count(tokens, "token")} a turn`,
    ),
  );
  list(
    "Duplicates",
    agent.duplicates.map(
      ({ name, paths, identical }) =>
        `${name}, ${identical ? "identical copies" : "different skills of one name"}: ${paths.map(short).join(", ")}`,
    ),
  );
  const withUses = ({ name, uses }: SkillRow) =>
    agent.history.since === null ? name : `${name} (${count(uses, "use")})`;
  list(
    "Competing descriptions",
    agent.competing.map(
      ({ skills, words }) => `${truncatedList(skills.map(withUses), 8)}. Shared words: ${words.join(", ")}`,
    ),
  );
  list("Shadowed copies", withReason("shadowed"));
  list("Unreadable", withReason("unreadable"));
  list("Settings problems", agent.problems.map(withProblem));
  list("Gaps in history, so some uses may be missing", agent.history.gaps.map(withProblem));
}

const SUMMARY_COLUMNS: Column<AgentReport>[] = [
  { title: "Agent", text: ({ title }) => title, minWidth: 12 },
  {
    title: "Skills",
    text: ({ skills }) => formatNumber(skills.filter((row) => isListed(row) && !isBuiltIn(row)).length),
    right: true,
    dropOrder: 2,
  },
  {
    title: "Tokens",
    text: ({ listing }) => `${listing.estimated ? "~" : ""}${formatNumber(listing.tokens)}`,
    right: true,
  },
  {
    title: "Budget",
    text: ({ listing }) => (listing.budgetTokens === null ? "-" : formatNumber(listing.budgetTokens)),
    right: true,
  },
  { title: "Uncut", text: ({ listing }) => formatNumber(listing.uncutTokens), right: true, dropOrder: 1 },
  lossColumn("Descriptions cut", "descriptionsCut", 3),
  lossColumn("Left out", "leftOut", 4),
];

function lossColumn(title: string, key: "descriptionsCut" | "leftOut", dropOrder: number): Column<AgentReport> {
  return {
    title,
    text: ({ listing }) => formatNumber(listing[key]),
    tone: ({ listing }) => (listing[key] > 0 ? "yellow" : "dim"),
    right: true,
    dropOrder,
  };
}

function writeAdvice(out: Layout, agents: AgentReport[]): void {
  for (const { title, drift, advice } of agents) {
    if (drift.length + advice.length === 0) continue;
    out.blank();
    out.paragraph(`Advice for ${title}`, { tone: "bold" });
    for (const { kind, message, command } of [...drift, ...advice]) {
      out.paragraph(message, { lead: "  - ", tone: kind === "repair" ? "yellow" : undefined });
      // A command is never wrapped, so that it can be copied.
      if (command) out.lines.push(`    ${out.paint(oneLine(command), "cyan")}`);
    }
  }
  if (agents.some(({ drift, advice }) => drift.length + advice.length > 0)) return;
  out.blank();
  out.paragraph("Nothing needs changing.");
}

function isBuiltIn({ scope }: SkillRow): boolean {
  return scope === "builtin";
}
