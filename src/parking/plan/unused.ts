import { lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import type { Entry } from "../../agents/listing";
import { shortPath } from "../../base/host";
import { DAY_MS, HOUR_MS } from "../../base/time";
import type { Reader } from "../../cache/reader";
import { statOf } from "../../cache/trail";
import type { Patch } from "../../setup/patch";
import { type Obstacle, type Parkable, reasonsToSpare } from "./parkable";

export const DEFAULT_UNUSED_DAYS = 30;

/** How long Claude Code and Gemini CLI keep transcripts by default. */
const TRANSCRIPT_DAYS = 30;

export interface UnusedSkills {
  entries: Entry[];
  patches: Patch[];
  /** Why none can be picked: no switch, or too little history. */
  obstacle?: Obstacle;
  /** The unused skills that are skipped, by the reason. */
  spared: Record<string, string[]>;
}

/** Returns what `park --unused` parks in one agent. */
export function pickUnused(parkable: Parkable): UnusedSkills {
  const { trial, project, days } = parkable;
  const { context, view } = trial;
  const obstacle = parkable.obstacle ?? missingHistory(parkable) ?? shortHistory(parkable);
  const unused: UnusedSkills = { entries: [], patches: [], obstacle, spared: {} };
  if (obstacle) return unused;
  const start = periodStart(parkable);
  const agentFolder = view.agent.homeFolder(context);
  const reasonToSpare = reasonsToSpare(parkable);
  for (const skill of parkable.skills) {
    const { entry, patch } = skill;
    const lastUsed = parkable.lastUsed(entry);
    const isUsersOwn = entry.scope === "user" || (project && entry.scope === "project");
    if (!isUsersOwn || (lastUsed !== null && lastUsed >= start)) continue;
    // One that was used before the period is not new, even if an updater has replaced its folder.
    const isNew = lastUsed === null && installedAt(context.reader, entry.path, agentFolder) > start;
    const reason = reasonToSpare(skill) ?? (isNew ? `installed in the last ${days} days` : undefined);
    if (reason) {
      unused.spared[reason] ??= [];
      unused.spared[reason].push(entry.name);
    } else {
      unused.entries.push(entry);
      unused.patches.push(patch);
    }
  }
  return unused;
}

/** Returns the time since when a skill must have been used to count as in use. */
export function periodStart({ trial, days }: Parkable): number {
  return trial.context.host.now() - days * DAY_MS;
}

/** Says why the history cannot tell which skills are in use. */
export function missingHistory(parkable: Parkable): Obstacle | undefined {
  const { trial, history, project } = parkable;
  const { title, id } = trial.view.agent;
  const gap = history.gaps.find(({ modified = 0 }) => modified > periodStart(parkable));
  if (gap)
    return {
      text: `Part of ${title}'s history is missing. ${shortPath(trial.context.host, gap.path)}: ${gap.message}.`,
    };
  if (history.since !== null) return undefined;
  const hint = project ? undefined : `It can follow an agent that has one: skrt park --follow AGENT --agent ${id}.`;
  return { text: `There is no history for ${title}${where(project)}, so no skill counts as unused there.`, hint };
}

/** Says how much of the period the history covers, if that is not all of it. */
export function shortHistory(parkable: Parkable): Obstacle | undefined {
  const { trial, history, days, project } = parkable;
  const { since, unbrokenSince } = history;
  if (since === null) return undefined;
  const start = periodStart(parkable);
  // A recent silence is real, but in an older one the agent may have deleted transcripts before we read them.
  const kept = start + (days - TRANSCRIPT_DAYS) * DAY_MS;
  const covered = Math.max(since, Math.min(unbrokenSince ?? since, kept));
  if (covered <= start) return undefined;
  const known = Math.floor(days - (covered - start) / DAY_MS);
  return {
    text: `${trial.view.agent.title}'s history${where(project)} covers ${known >= 1 ? `only the last ${known}` : "less than 1"} of the ${days} days.`,
    hint: known >= 1 ? `Try --days ${known}.` : undefined,
  };
}

function where(project: string | undefined): string {
  return project ? " in this project" : "";
}

/** Returns when the skill at `path` was put in its place. Editing or pulling it does not make it new. */
function installedAt(reader: Reader, path: string, agentFolder: string): number {
  const births = [dirname(dirname(path)), agentFolder].flatMap((folder) => reader.stat(folder)?.birthtimeMs || []);
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false });
  return arrivalOf(folder, statOf(path)?.mtimeMs ?? 0, Math.min(...births));
}

/** `written` is the date of the skill's file, and `parentsCreated` that of the folders around it. */
export function arrivalOf(
  folder: Pick<Stats, "birthtimeMs" | "ctimeMs" | "mtimeMs"> | undefined,
  written: number,
  parentsCreated: number,
): number {
  if (!folder?.birthtimeMs) return written;
  // A move keeps the folder's birth, and so does a copy on macOS. Both leave a ctime that no write inside it explains.
  const placed = folder.ctimeMs > folder.mtimeMs + HOUR_MS ? folder.ctimeMs : folder.birthtimeMs;
  // What came with the folders around it, as from a backup, is as old as its files say.
  return placed > parentsCreated + HOUR_MS ? placed : Math.min(placed, written);
}
