import { readFileSync } from "node:fs";
import { chooseAgents } from "../../agents";
import { newContext } from "../../agents/context";
import { byCodeUnits, groupBy } from "../../base/collections";
import type { Host } from "../../base/host";
import { DAY_MS } from "../../base/time";
import { removeCache, writeCache } from "../../cache/files";
import { readConfig } from "../../store/config";
import { profileName } from "../offers/log";
import { type DatedUse, type ReviewedPrompt, usesById } from "../offers/outcomes";
import { reviewOffers } from "../offers/review";
import { readUsage, type Usage } from "../usage";
import { countsPath, readHistory, repositoryOf, type StoredCounts, type StoredEvent } from "./counts";

/** The uses are counts of sessions. */
export interface LearnedSkill {
  name: string;
  usesHere: number;
  usesElsewhere: number;
  ignored: number;
}

interface SkillEvent {
  skill: string;
  at: number;
  project?: string;
}

/** Each skill keeps this many of its newest uses, and as many ignored offers. A score stops moving long before that. */
const EVENTS_KEPT = 40;
/** An agent's own counter dates only the last use, so it stands for at most this many. */
const COUNTER_USES = 4;

/** Brings the use counts of every agent found up to date with its history. */
export async function updateCounts(host: Host): Promise<void> {
  if (!readConfig(host).learn) return;
  for (const agent of chooseAgents(newContext(host))) {
    const { recorded } = await readUsage(host, agent);
    saveCounts(host, agent.id, recorded, (await reviewOffers(host, agent.id, recorded)).recent);
  }
}

/** Returns the counts as ranking sees them from this project, the most used skill first. */
export function learnedSkills(host: Host): LearnedSkill[] {
  return [...readHistory(host)]
    .map(([name, { uses, ignored }]) => {
      const usesHere = uses.filter(({ here }) => here).length;
      return { name, usesHere, usesElsewhere: uses.length - usesHere, ignored: ignored.length };
    })
    .sort((a, b) => b.usesHere - a.usesHere || b.usesElsewhere - a.usesElsewhere || byCodeUnits(a.name, b.name));
}

/** A text that the hook put into its reply is not among the `recorded` uses, so an offer never counts for itself. */
export function saveCounts(
  host: Host,
  agent: string,
  recorded: Usage["recorded"],
  prompts: readonly ReviewedPrompt[],
): void {
  const bySkill = (events: SkillEvent[]) => groupBy(events, ({ skill }) => (skill ? [skill] : []));
  const uses = bySkill(useEvents(recorded, prompts));
  for (const { name, total, lastUsed } of recorded.counters) {
    const skill = skillOf({ name });
    if (!uses.has(skill))
      uses.set(skill, Array(Math.min(Math.ceil(total), COUNTER_USES)).fill({ skill, at: lastUsed }));
  }
  const offers = prompts.flatMap(({ offers }) => offers).filter(({ outcome }) => outcome === "ignored");
  const ignored = bySkill(offers.map((offer) => ({ ...offer, skill: skillOf(offer) })));

  const projects: string[] = [];
  const indexes = new Map<string, number>();
  const projectIndex = (folder: string) => {
    if (!indexes.has(folder)) indexes.set(folder, projects.push(repositoryOf(folder)) - 1);
    return indexes.get(folder) as number;
  };
  const stored = (events: SkillEvent[] = []) =>
    events
      .sort((a, b) => b.at - a.at)
      .slice(0, EVENTS_KEPT)
      .map(({ at, project }): StoredEvent => [at, project ? projectIndex(project) : -1]);
  const names = [...new Set([...uses.keys(), ...ignored.keys()])];
  const skills: StoredCounts["skills"] = names.map((name) => [name, stored(uses.get(name)), stored(ignored.get(name))]);
  replaceIfChanged(
    countsPath(host, `${profileName(host, agent)}.json`),
    names.length > 0 ? JSON.stringify({ projects, skills }) : undefined,
  );
}

/**
 * Returns one event for each session that loaded a skill, however often it did. Where the session is unknown, one for
 * each day.
 */
function useEvents({ subjects, sessions }: Usage["recorded"], prompts: readonly ReviewedPrompt[]): SkillEvent[] {
  const uses = usesById(subjects);
  const sessionOf = new Map(sessions.flatMap((session) => session.uses.map((id) => [id, session] as const)));
  // Some transcripts do not say where their session ran, but the hook knows.
  const projectOfSession = new Map(prompts.map(({ session, project }) => [session, project]));
  const events = new Map<string, SkillEvent>();
  for (const [id, use] of uses) {
    const [skill, session] = [skillOf(use), sessionOf.get(id)];
    const project = session && (projectOfSession.get(session.id) ?? session.project);
    events.set(`${skill} ${session?.id ?? Math.floor(use.at / DAY_MS)}`, { skill, at: use.at, project });
  }
  return [...events.values()];
}

/** Ranking knows a skill by its own name and its folder's, without any plugin's prefix. */
function skillOf({ name, path }: Omit<DatedUse, "at">): string {
  return name?.split(":").at(-1) ?? path?.split(/[\\/]/).at(-2) ?? "";
}

/** The editor asks for a report at every change, and most changes leave the counts as they are. */
function replaceIfChanged(path: string, text: string | undefined): void {
  try {
    if (readFileSync(path, "utf8") === text) return;
  } catch {
    // There is no such cache yet.
  }
  if (text === undefined) removeCache(path);
  else writeCache(path, text);
}
