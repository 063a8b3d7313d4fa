import type { Agent } from "../../agents/agent";
import type { AgentContext } from "../../agents/context";
import type { Entry, Inventory, Renderer } from "../../agents/listing";
import { type Host, shortPath } from "../../base/host";
import { DAY_MS } from "../../base/time";
import { Reader } from "../../cache/reader";
import { skillsCalled } from "../../catalog/find-skill";
import type { Skill } from "../../catalog/skill";
import type { Usage } from "../../usage/usage";
import { effectOf, entriesAfter } from "./effects";
import { installedAt } from "./installed-at";
import { namesakesIn } from "./other-projects";
import { adding, type Claim, type Effect, type Step } from "./plan";
import { type AgentView, routerClaim } from "./router-skill";
import { bystanders, pluginClaim, switchClaim } from "./switches";

export const DEFAULT_UNUSED_DAYS = 30;

export interface AgentListing {
  agent: Agent;
  inventory: Inventory;
  render: Renderer;
}

export interface UnusedQuestion extends AgentListing {
  /** The catalog's. A skill that we cannot route is never parked. */
  skills: readonly Skill[];
  pinned: readonly string[];
  days: number;
  history: Pick<Usage, "since" | "gaps" | "projects">;
  lastUsed(entry: Entry): number | null;
  /** By default, those that are listed in full. */
  isCandidate?(entry: Entry): boolean;
}

export interface UnusedAnswer {
  entries: Entry[];
  /** Why none can be picked: no switch, or too little history. */
  obstacle?: string;
  /** Unused all the same, by the reason for sparing them. */
  spared: Record<string, string[]>;
  effect: Effect;
}

/** What `park --unused` parks in one agent, and what that saves. */
export async function pickUnused(host: Host, question: UnusedQuestion): Promise<UnusedAnswer> {
  const { context, view } = await open(host, question);
  const { skills, isCandidate = ({ shown }) => shown === "full" } = question;
  const start = host.now() - question.days * DAY_MS;
  const obstacle = obstacleTo(host, view, question, start);
  if (obstacle) return { entries: [], obstacle, spared: {}, effect: effectOf(view, question.render, []) };
  const routed = new Set(skills.map(({ realPath }) => realPath));
  const pinned = new Set(
    question.pinned.flatMap((pin) => skillsCalled(host, skills, pin)).map(({ realPath }) => realPath),
  );
  const bystandersOf = bystanders(view);
  const namesakeOf = namesakesIn(context, question.history.projects);
  const agentFolder = view.agent.homeFolder(context);
  const entries: Entry[] = [];
  const claims: Claim[] = [];
  const spared: Record<string, string[]> = {};
  const spare = (reason: string, { name }: Entry) => {
    spared[reason] ??= [];
    spared[reason].push(name);
  };
  for (const entry of view.inventory.entries) {
    if (entry.kind !== "skill" || entry.scope !== "user" || !routed.has(entry.realPath) || !isCandidate(entry))
      continue;
    const lastUsed = question.lastUsed(entry);
    const claim = (lastUsed === null || lastUsed < start) && switchClaim(context, view, entry, "park");
    if (typeof claim !== "object") continue;
    if (pinned.has(entry.realPath)) spare("pinned", entry);
    // One that was used before the period is not new, even if an updater has replaced its folder.
    else if (lastUsed === null && installedAt(context.reader, entry.path, agentFolder) > start)
      spare(`installed in the last ${question.days} days`, entry);
    else if (bystandersOf(entry, claim).length > 0 || namesakeOf(entry, claim))
      spare("named like a project's skill", entry);
    else {
      entries.push(entry);
      claims.push(claim);
    }
  }
  return { entries, spared, effect: effectOf(view, question.render, stepsFor(context, view, claims)) };
}

/** The entries after parking these, with the router skill that connecting adds, and what that saves. */
export async function whatIfParked(
  host: Host,
  listing: AgentListing,
  chosen: { entries?: readonly Entry[]; plugins?: readonly string[] },
): Promise<{ entries: Entry[]; effect: Effect }> {
  const { context, view } = await open(host, listing);
  const { inventory } = view;
  const plugins = inventory.plugins.filter(({ id }) => chosen.plugins?.includes(id));
  const claims = [
    ...(chosen.entries ?? []).map((entry) => switchClaim(context, view, entry, "park")),
    ...plugins.flatMap((plugin): (Claim | string)[] => {
      const whole = pluginClaim(context, view, plugin);
      if (whole) return [typeof whole === "string" ? whole : whole.claim];
      const own = inventory.entries.filter((entry) => entry.plugin === plugin.id);
      return own.map((entry) => switchClaim(context, view, entry, "park"));
    }),
  ].filter((claim) => typeof claim === "object");
  const steps = stepsFor(context, view, claims);
  return { entries: entriesAfter(view, steps), effect: effectOf(view, listing.render, steps) };
}

/** Tells whether the agent's own switch can park an entry singly. */
export async function parkableIn(host: Host, listing: AgentListing): Promise<(entry: Entry) => boolean> {
  const { context, view } = await open(host, listing);
  return (entry) =>
    entry.kind === "skill" &&
    entry.shown === "full" &&
    entry.scope !== "builtin" &&
    typeof switchClaim(context, view, entry, "park") === "object";
}

async function open(
  host: Host,
  { agent, inventory }: AgentListing,
): Promise<{ context: AgentContext; view: AgentView }> {
  return {
    context: { host, reader: new Reader(host.env) },
    view: { agent, inventory, control: await agent.control() },
  };
}

function stepsFor(context: AgentContext, view: AgentView, claims: readonly Claim[]): Step[] {
  return claims.length > 0 ? [routerClaim(context, view), ...claims].map(adding) : [];
}

function obstacleTo(
  host: Host,
  { agent, control }: AgentView,
  { history: { since, gaps }, days }: UnusedQuestion,
  start: number,
): string | undefined {
  if (!control.switchOff) return `${agent.title} has no switch that skrt can edit. Name the skills, and add --move.`;
  const gap = gaps.find(({ modified = 0 }) => modified > start);
  if (gap) return `Part of ${agent.title}'s history is missing. ${shortPath(host, gap.path)}: ${gap.message}.`;
  if (since === null) return `There is no history for ${agent.title}, so no skill counts as unused there.`;
  if (since <= start) return undefined;
  const known = Math.floor(days - (since - start) / DAY_MS);
  const retry = known >= 1 ? ` Try --days ${known}.` : "";
  return `${agent.title}'s history covers ${known >= 1 ? `only ${known}` : "less than 1"} of the ${days} days.${retry}`;
}
