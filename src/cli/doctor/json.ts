import type { AgentReport, DoctorReport, OfferCounts, OffersReport, SkillRow } from "../../library/display";
import { chooseRows, netSaving, type RowChoice } from "../../library/display";

/** Returns what `skrt doctor --json` prints. Scripts rely on these names. */
export function reportJson(report: DoctorReport, choice: RowChoice) {
  return { agents: report.agents.map((agent) => agentJson(agent, choice)) };
}

function agentJson(agent: AgentReport, choice: RowChoice) {
  const { listing, history, unused, hook } = agent;
  return {
    agent: agent.agent,
    title: agent.title,
    version: agent.version && {
      in_use: agent.version.inUse,
      checked: agent.version.checked,
      newer: agent.version.isNewer,
    },
    listing: {
      text: listing.text,
      tokens: listing.tokens,
      uncut_tokens: listing.uncutTokens,
      budget_tokens: listing.budgetTokens,
      budget_setting: listing.budgetAdvice ?? null,
      estimated: listing.estimated,
      model: listing.model,
      descriptions_cut: listing.descriptionsCut,
      left_out: listing.leftOut,
      changed: listing.changed ?? null,
      notes: [listing.changed ?? [], listing.withheld ?? [], listing.notes ?? []].flat(),
    },
    skills: chooseRows(agent, choice).map(skillJson),
    history: {
      since: isoTime(history.since),
      last_active: isoTime(history.lastActive),
      gaps: history.gaps.map(({ path, message }) => ({ path, message })),
    },
    unused: unused && {
      paths: unused.paths,
      tokens_before: unused.tokensBefore,
      tokens_after: unused.tokensAfter,
      descriptions_back: unused.descriptionsBack,
    },
    unused_plugins: agent.unusedPlugins,
    duplicates: agent.duplicates,
    competing: agent.competing.map(({ skills, words }) => ({
      skills: skills.map(({ name, path, uses }) => ({ name, path, uses })),
      words,
    })),
    problems: agent.problems,
    hook: { connected: hook.connected, last_ran: isoTime(hook.lastRan) },
    offers: agent.offers && offersJson(agent.offers),
    drift: agent.drift,
    advice: agent.advice,
  };
}

function skillJson(row: SkillRow) {
  return {
    name: row.name,
    path: row.path,
    real_path: row.realPath,
    kind: row.kind,
    scope: row.scope,
    source: row.source,
    shown: row.shown,
    reason: row.reason,
    note: row.note,
    parked: row.parked,
    context_tokens: row.tokens,
    tokens_7d: row.tokens7d,
    uses: row.uses,
    last_used: isoTime(row.lastUsed),
    ...countsJson(row.offered),
  };
}

function offersJson(offers: OffersReport) {
  return {
    since: isoTime(offers.since),
    prompts: offers.prompts,
    ...countsJson(offers),
    tokens_saved: offers.tokensSaved,
    tokens_added: offers.tokensAdded,
    tokens_saved_net: netSaving(offers),
    days: offers.days.map((day) => ({
      start: isoTime(day.start),
      prompts: day.prompts,
      ...countsJson(day),
    })),
    most_ignored: offers.skills
      .filter(({ ignored }) => ignored > 0)
      .map((skill) => ({ name: skill.name, real_path: skill.realPath, ...countsJson(skill) })),
    latest: offers.latest.map(({ at, name, project, score, outcome }) => ({
      at: isoTime(at),
      name,
      project,
      score,
      outcome,
    })),
  };
}

function countsJson({ offers, taken, ignored, unknown }: OfferCounts) {
  return { offers, offers_taken: taken, offers_ignored: ignored, offers_unknown: unknown };
}

function isoTime(at: number | null): string | null {
  return at === null ? null : new Date(at).toJSON();
}
