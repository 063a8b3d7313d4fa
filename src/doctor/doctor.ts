import { agentById, chooseAgents } from "../agents";
import { newContext } from "../agents/context";
import { UserError } from "../base/errors";
import type { Host } from "../base/host";
import { openCatalog } from "../catalog/catalog";
import { SkillLookup } from "../catalog/find-skill";
import { connectionStatus } from "../parking/status";
import { readParked } from "../setup/parked";
import { readConfig } from "../store/config";
import { forgetOldJobs } from "../usage/learning/schedule";
import { updateCounts } from "../usage/learning/update-counts";
import { usageStamp } from "../usage/usage";
import { reportOnAgent, savingFrom, savingOf } from "./agent-report";
import { findCompeting } from "./competing";
import { mostUsed, type PinSuggestion } from "./pins";
import type { AgentReport, DoctorReport, Saving } from "./report";

interface ReportOptions {
  /** By default, the report covers the agents found. */
  agents?: string[];
  model?: string;
  /** With false, `advice` and `unused` stay empty. They take a dozen trial listings for each agent with a history. */
  advises?: boolean;
}

/** Returns what each agent is sent, what that costs and what is used. */
export async function doctorReport(host: Host, options: ReportOptions = {}): Promise<DoctorReport> {
  const agents = chooseAgents(newContext(host), options.agents);
  const config = readConfig(host);
  const catalog = await openCatalog(host, config);
  const skills = catalog.skills();
  const inputs = {
    host,
    catalog,
    skills,
    lookup: new SkillLookup(host, skills),
    parked: readParked(newContext(host)),
    pinned: config.pinned,
    learn: config.learn,
    pairs: await findCompeting(host, skills),
    connections: await connectionStatus(
      host,
      agents.map(({ id }) => id),
      catalog,
    ),
    model: options.model,
    advises: options.advises ?? true,
  };
  const reports: AgentReport[] = [];
  for (const agent of agents) reports.push(await reportOnAgent(inputs, agent));
  reports.sort((a, b) => (b.history.lastActive ?? 0) - (a.history.lastActive ?? 0));
  return { agents: reports, madeAt: host.now() };
}

/** Returns what parking these skills, given by real path, would save in one agent. It changes nothing. */
export async function parkingSaving(host: Host, { agent, paths }: { agent: string; paths: string[] }): Promise<Saving> {
  const chosen = agentById(agent);
  if ((await chosen.control()).switchSkill)
    return savingFrom(host, await openCatalog(host, readConfig(host)), chosen, paths);
  const { makePlan } = await import("../parking/plan/make-plan");
  const { effects, notes } = await makePlan(host, { action: "park", agents: [agent], names: paths, move: true });
  const effect = effects.find((each) => each.agent === agent);
  if (!effect) throw new UserError(notes.map(({ text }) => text).join(" "));
  return savingOf(effect);
}

export async function suggestPins(host: Host): Promise<PinSuggestion[]> {
  const config = readConfig(host);
  const agents = chooseAgents(newContext(host));
  return mostUsed(host, await openCatalog(host, config), agents, config.pinned);
}

/** Changes whenever an agent has recorded a turn, which can change its uses, its model and so its budget. */
export async function historyStamp(host: Host): Promise<string> {
  const agents = chooseAgents(newContext(host));
  return (await Promise.all(agents.map((agent) => usageStamp(host, agent)))).join();
}

/**
 * This is the job that the hook starts. It updates the use counts, and the record of offers of the agents that are
 * named.
 */
export async function learn(host: Host, agents: string[] = []): Promise<void> {
  await forgetOldJobs(host);
  await updateCounts(host);
  // A report measures what parking saves in this project, and notes that in the record.
  if (agents.length > 0) await doctorReport(host, { agents, advises: false });
}
