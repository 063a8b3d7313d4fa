import { lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import type { Agent } from "../../agents/agent";
import { type AgentContext, newContext } from "../../agents/context";
import type { Refusal, SwitchMode } from "../../agents/control";
import type { Entry, Inventory, Renderer } from "../../agents/listing";
import { profileOf } from "../../agents/profile";
import { messageOf } from "../../base/errors";
import { type Host, shortPath } from "../../base/host";
import { DAY_MS, HOUR_MS } from "../../base/time";
import type { Reader } from "../../cache/reader";
import { statOf } from "../../cache/trail";
import { skillsCalled } from "../../catalog/find-skill";
import type { Skill } from "../../catalog/skill";
import type { Patch } from "../../setup/patch";
import type { Usage } from "../../usage/usage";
import { InMemoryFiles } from "../apply/simulate";
import { effectOf, entriesAfter } from "./effects";
import { type AgentView, adding, type Effect, type Step } from "./plan";
import { routerPatch } from "./router-skill";
import { collateralFinder, namesakesIn, pluginPatch, skillEntry, switchPatch } from "./switches";

export const DEFAULT_UNUSED_DAYS = 30;

/** How long Claude Code and Gemini CLI keep transcripts by default. */
const TRANSCRIPT_DAYS = 30;

export interface AgentListing {
  agent: Agent;
  inventory: Inventory;
  render: Renderer;
}

export interface UnusedCriteria extends AgentListing {
  /** The skills in the catalog. A skill that we cannot route is never parked. */
  skills: readonly Skill[];
  pinned: readonly string[];
  days: number;
  /** Parks for this project alone. The history must then be that of the project. */
  project?: string;
  history: Pick<Usage, "since" | "unbrokenSince" | "gaps" | "projects">;
  lastUsed(entry: Entry): number | null;
  /** By default, the skills that are listed in full may be picked. */
  mayBePicked?(entry: Entry): boolean;
}

export interface UnusedSkills {
  entries: Entry[];
  /** Why none can be picked: no switch, or too little history. */
  obstacle?: string;
  /** What to type instead, for a terminal. */
  hint?: string;
  /** The unused skills that are skipped, by the reason. */
  spared: Record<string, string[]>;
  effect: Effect;
}

/** Returns what `park --unused` parks in one agent, and what that saves. */
export async function pickUnused(host: Host, criteria: UnusedCriteria): Promise<UnusedSkills> {
  const { context, view } = await openView(host, criteria);
  const { project, render } = criteria;
  const start = host.now() - criteria.days * DAY_MS;
  const obstacle =
    (await switchProblem(context, view, project)) ??
    missingHistory(host, view, criteria, start) ??
    shortHistory(view, criteria, start);
  if (obstacle) return { entries: [], ...obstacle, spared: {}, effect: effectOf(view, render, []) };
  const agentFolder = view.agent.homeFolder(context);
  const entries: Entry[] = [];
  const patches: Patch[] = [];
  const spared: Record<string, string[]> = {};
  for (const { entry, patch, sparedAs } of switchableSkills(context, view, criteria, "park").skills) {
    const lastUsed = criteria.lastUsed(entry);
    const isUsersOwn = entry.scope === "user" || (project && entry.scope === "project");
    if (!isUsersOwn || (lastUsed !== null && lastUsed >= start)) continue;
    // One that was used before the period is not new, even if an updater has replaced its folder.
    const isNew = lastUsed === null && installedAt(context.reader, entry.path, agentFolder) > start;
    const reason = sparedAs ?? (isNew ? `installed in the last ${criteria.days} days` : undefined);
    if (reason) {
      spared[reason] ??= [];
      spared[reason].push(entry.name);
    } else {
      entries.push(entry);
      patches.push(patch);
    }
  }
  return { entries, spared, effect: effectOf(view, render, stepsFor(context, view, patches)) };
}

/**
 * Returns the skills that a switch can park, each with any reason to leave it unless it is named. `pinned` holds real
 * paths.
 */
export function switchableSkills(context: AgentContext, view: AgentView, criteria: UnusedCriteria, mode: SwitchMode) {
  const { project, mayBePicked = ({ shown }) => shown === "full" } = criteria;
  const routed = new Set(criteria.skills.map(({ realPath }) => realPath));
  const pinned = new Set(
    criteria.pinned.flatMap((pin) => skillsCalled(context.host, criteria.skills, pin)).map(({ realPath }) => realPath),
  );
  const alsoSwitched = collateralFinder(view);
  const namesakeOf = namesakesIn(context, criteria.history.projects);
  const skills = view.inventory.entries.flatMap((entry) => {
    if (entry.kind !== "skill" || !routed.has(entry.realPath) || !mayBePicked(entry)) return [];
    const outcome = switchPatch(context, view, entry, mode, project);
    if ("refusal" in outcome || outcome.overruled) return [];
    const { patch } = outcome;
    if (pinned.has(entry.realPath)) return [{ entry, patch, sparedAs: "pinned" }];
    const hitsOthers = alsoSwitched(entry, patch).length > 0 || namesakeOf(entry, patch);
    return [{ entry, patch, sparedAs: hitsOthers ? "named like a project's skill" : undefined }];
  });
  return { pinned, skills };
}

/** Returns the entries after parking these, with the router skill that connecting adds, and what that saves. */
export async function whatIfParked(
  host: Host,
  listing: AgentListing,
  chosen: { entries?: readonly Entry[]; plugins?: readonly string[] },
): Promise<{ entries: Entry[]; effect: Effect }> {
  const { context, view } = await openView(host, listing);
  const { inventory } = view;
  const plugins = inventory.plugins.filter(({ id }) => chosen.plugins?.includes(id));
  const patches = [
    ...(chosen.entries ?? []).map((entry) => switchPatch(context, view, entry, "park")),
    ...plugins.flatMap((plugin): ({ patch: Patch } | Refusal)[] => {
      const whole = pluginPatch(context, view, plugin);
      const own = inventory.entries.filter((entry) => entry.plugin === plugin.id);
      return whole ? [whole] : own.map((entry) => switchPatch(context, view, entry, "park"));
    }),
  ].flatMap((outcome) => ("patch" in outcome ? outcome.patch : []));
  const steps = stepsFor(context, view, patches);
  return { entries: entriesAfter(view, steps), effect: effectOf(view, listing.render, steps) };
}

/** Tells whether the agent's own switch can park an entry singly. */
export async function parkableIn(host: Host, listing: AgentListing): Promise<(entry: Entry) => boolean> {
  const { context, view } = await openView(host, listing);
  if (await switchProblem(context, view)) return () => false;
  return (entry) => {
    const isListedSkill = entry.kind === "skill" && entry.shown === "full" && entry.scope !== "builtin";
    const outcome = isListedSkill ? switchPatch(context, view, entry, "park") : undefined;
    return outcome !== undefined && "patch" in outcome && !outcome.overruled;
  };
}

export async function openView(
  host: Host,
  { agent, inventory }: AgentListing,
): Promise<{ context: AgentContext; view: AgentView }> {
  const context = newContext(host);
  return { context, view: { agent, profile: profileOf(context, agent), inventory, control: await agent.control() } };
}

/** Returns the steps that add these patches, with the router skill that connecting brings. */
export function stepsFor(context: AgentContext, view: AgentView, patches: readonly Patch[]): Step[] {
  return patches.length > 0 ? [routerPatch(context, view), ...patches].map(adding) : [];
}

/** Says why no skill at all can be switched, such as a settings file that does not parse. */
export async function switchProblem(
  context: AgentContext,
  view: AgentView,
  project?: string,
): Promise<Obstacle | undefined> {
  const skipped = view.control.skippedSettings?.(context);
  if (skipped) return { obstacle: skipped };
  const outcome = switchPatch(context, view, skillEntry(context, view, "any-skill"), "park", project);
  if ("refusal" in outcome)
    return { obstacle: `Nothing is parked in ${view.agent.title}, because ${outcome.refusal}.`, hint: outcome.hint };
  try {
    for (const change of outcome.patch.changes) await new InMemoryFiles().has(change);
    return undefined;
  } catch (error) {
    return { obstacle: messageOf(error) };
  }
}

type Obstacle = Pick<UnusedSkills, "obstacle" | "hint">;

/** Says why the history cannot tell which skills have been used since `start`. */
export function missingHistory(
  host: Host,
  { agent: { title, id } }: AgentView,
  { history: { since, gaps }, project }: UnusedCriteria,
  start: number,
): Obstacle | undefined {
  const gap = gaps.find(({ modified = 0 }) => modified > start);
  if (gap) return { obstacle: `Part of ${title}'s history is missing. ${shortPath(host, gap.path)}: ${gap.message}.` };
  if (since !== null) return undefined;
  const hint = project ? undefined : `It can follow an agent that has one: skrt park --follow AGENT --agent ${id}.`;
  return { obstacle: `There is no history for ${title}${where(project)}, so no skill counts as unused there.`, hint };
}

/** Says how much of the period the history covers, if that is not all of it. */
export function shortHistory(
  { agent: { title } }: AgentView,
  { history: { since, unbrokenSince }, days, project }: UnusedCriteria,
  start: number,
): Obstacle | undefined {
  if (since === null) return undefined;
  // A recent silence is real, but in an older one the agent may have deleted transcripts before we read them.
  const kept = start + (days - TRANSCRIPT_DAYS) * DAY_MS;
  const covered = Math.max(since, Math.min(unbrokenSince ?? since, kept));
  if (covered <= start) return undefined;
  const known = Math.floor(days - (covered - start) / DAY_MS);
  return {
    obstacle: `${title}'s history${where(project)} covers ${known >= 1 ? `only the last ${known}` : "less than 1"} of the ${days} days.`,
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
