import { createHash } from "node:crypto";
import { basename, dirname } from "node:path";
import { type Host, isInside, shortPath } from "../../base/host";
import type { AgentReport, DoctorReport, ListingTotals, SkillRow, Visibility } from "../../library/display";
import { ago } from "../../library/display";
import { doctorReport } from "../../library/doctor";
import { changesNothing } from "../../library/parking";
import { providerStatus } from "../../library/provider";
import { readSettings } from "../../library/settings";
import { listSkills, type Problem, type Skill } from "../../library/skills";
import { type Preview, previewPlan } from "./preview";
import { startedIn } from "./workspace";

/** All that the tree, the status bar, the picker and the CodeLens show, and small enough to send on each change. */
export interface Overview {
  skills: SkillInfo[];
  /** The agents found, the most recently used first. */
  agents: AgentInfo[];
  /**
   * This is present while an agent's files differ from the set-up. There is no `repair` if only the user can fix them.
   */
  drift?: { reasons: string[]; repair?: Preview };
  /** Every pin, including those whose skill is gone. */
  pins: string[];
  /** The endpoint that the user has agreed to send requests to. */
  provider?: string;
  warnings: string[];
}

export interface SkillInfo extends Pick<Skill, "name" | "folder" | "description" | "path" | "realPath" | "source"> {
  /** The pins that name it. */
  pins: string[];
  /** Why it could not be read. */
  problem?: string;
  /** Whether it is our own router skill, which is never parked, disabled or ranked. */
  ours?: boolean;
  /** The workspace's folder in which agents must start to find it, if not the active one. */
  project?: string;
  /** There is one item for each agent that finds it. */
  inAgents: SkillInAgent[];
}

/** How one agent treats one skill. */
export interface SkillInAgent
  extends Visibility,
    Pick<SkillRow, "note" | "parked" | "plugin" | "tokens" | "uses" | "lastUsed" | "offered"> {
  agent: string;
  /** The settings file that must be fixed before the skill can be parked or disabled in this agent. */
  blockedBy?: string;
}

export interface AgentInfo extends Pick<AgentReport, "agent" | "title" | "history" | "hook"> {
  listing: ListingTotals;
}

/** Returns the skills alone, which are ready long before a first scan of the agents' histories ends. */
export async function skillsOverview(host: Host): Promise<Overview> {
  const { skills, problems, warnings } = await listSkills(host);
  const { pinned } = readSettings(host);
  const readable = skills.map(({ name, folder, description, path, realPath, source }) => {
    const pins = pinned.filter((pin) => pin === name || pin === folder);
    return { name, folder, description, path, realPath, source, pins, inAgents: [] };
  });
  const known = new Set(skills.flatMap(({ realPath, places }) => [realPath, ...places.map(({ path }) => path)]));
  const unreadable = problems.filter(({ path }) => !known.has(path)).map((problem) => unreadableSkill(host, problem));
  const { consent, api } = providerStatus(host);
  return {
    skills: [...readable, ...unreadable],
    agents: [],
    pins: pinned,
    provider: consent ? api?.endpoint : undefined,
    warnings,
  };
}

export async function fullOverview(host: Host): Promise<Overview> {
  const overview = await skillsOverview(host);
  const report = await doctorReport(host, { advises: false });
  addAgents(host, overview.skills, report);
  for (const project of host.otherProjects ?? []) {
    const own = overview.skills.filter(({ path }) => isInside(project, path));
    if (own.length > 0) addAgents(host, own, await doctorReport(startedIn(host, project), { advises: false }), project);
  }
  const agents = report.agents.map(({ agent, title, history, hook, listing }) => {
    return { agent, title, history, hook, listing: { ...listing, text: "" } };
  });
  return { ...overview, agents, drift: await findDrift(host, report) };
}

/**
 * Returns undefined if nothing has changed since `stamp`, because a redraw closes the tooltip that the user is reading.
 */
export async function overviewSince(
  host: Host,
  stamp?: string,
): Promise<{ overview: Overview; stamp: string } | undefined> {
  const overview = await fullOverview(host);
  const { skills, agents, drift } = overview;
  // A time shows as "5 minutes ago". A plan has a new id each time, and its text says the rest.
  const times = [
    ...skills.flatMap(({ inAgents }) => inAgents.map(({ lastUsed }) => lastUsed)),
    ...agents.map(({ hook }) => hook.lastRan),
  ];
  const visible = JSON.stringify([
    { ...overview, drift: drift && { ...drift, repair: { ...drift.repair, plan: undefined } } },
    times.filter((time) => time !== null).map((time) => ago(time, host.now())),
  ]);
  const current = createHash("sha256").update(visible).digest("hex");
  return current === stamp ? undefined : { overview, stamp: current };
}

/** Notes how each agent of the report treats each skill, unless that is known already. */
function addAgents(host: Host, skills: readonly SkillInfo[], report: DoctorReport, project?: string): void {
  const byPath = new Map(skills.map((skill) => [skill.realPath, skill]));
  for (const { agent, skills: rows, problems } of report.agents) {
    // An agent can reach one file by several paths, and lists it by at most one.
    for (const row of rows.toSorted((a, b) => b.tokens - a.tokens)) {
      const skill = byPath.get(row.realPath) ?? byPath.get(row.path);
      if (!skill || skill.inAgents.some((inAgent) => inAgent.agent === agent)) continue;
      const { shown, reason, note, parked, plugin, tokens, uses, lastUsed, offered } = row;
      const blockedBy = row.parkable || !problems[0] ? undefined : shortPath(host, problems[0].path);
      skill.inAgents.push({ agent, shown, reason, note, parked, plugin, tokens, uses, lastUsed, offered, blockedBy });
      if (row.ours) skill.ours = true;
      if (project) skill.project = project;
    }
  }
}

async function findDrift(host: Host, { agents }: DoctorReport): Promise<Overview["drift"]> {
  const reasons = agents.flatMap(({ title, drift }) =>
    drift.map(({ message }) => (message.includes(title) ? message : `${title}: ${message}`)),
  );
  if (reasons.length === 0) return undefined;
  // Only the user can fix some causes, such as a hook awaiting approval or a settings file that does not parse.
  const repair = await previewPlan(host, { action: "apply" }).catch(() => undefined);
  return repair && !changesNothing(repair.plan) ? { reasons, repair } : { reasons };
}

function unreadableSkill(host: Host, { path, message }: Problem): SkillInfo {
  const folder = /^skill\.md$/i.test(basename(path)) ? dirname(path) : path;
  const source = shortPath(host, dirname(folder));
  const name = basename(folder);
  return {
    name,
    folder: name,
    description: "",
    path,
    realPath: path,
    source,
    pins: [],
    problem: message,
    inAgents: [],
  };
}
