import type { SwitchMode } from "../../agents/control";
import type { Entry } from "../../agents/listing";
import { UserError } from "../../base/errors";
import { shortPath } from "../../base/host";
import { someOf } from "../../base/text";
import { parkedIn, readParked } from "../../store/parked";
import { readUsage } from "../../usage/usage";
import { planMove } from "./move";
import { namesakesIn } from "./other-projects";
import type { PlanRequest, SwitchClaim } from "./plan";
import type { Planner } from "./planner";
import { type AgentView, routerSkillName } from "./router-skill";
import { bystanders, pluginClaim, switchClaim } from "./switches";
import { pickUnused } from "./unused";

type ParkRequest = Extract<PlanRequest, { action: "park" }>;

const GAPS_SHOWN = 3;

export async function planPark(planner: Planner, request: ParkRequest): Promise<void> {
  const { names = [], plugins = [], unusedDays, move } = request;
  if (names.length === 0 && plugins.length === 0 && unusedDays === undefined)
    throw new UserError("Say what to park: names, --unused or --plugin ID.");
  if (move && (unusedDays !== undefined || plugins.length > 0))
    throw new UserError("--move takes only the skills that you name, never --unused or --plugin.");
  const views = await planner.chosen(request.agents);
  const mode = request.hide ? "hide" : "park";
  if (move) await planMove(planner, views, names);
  else await switchNamed(planner, views, names, mode);
  for (const id of plugins) parkPlugin(planner, views, id);
  for (const view of unusedDays === undefined ? [] : views) await parkUnused(planner, view, unusedDays ?? 0, mode);
}

export async function planDisable(planner: Planner, request: { names: string[]; agents?: string[] }): Promise<void> {
  if (request.names.length === 0) throw new UserError("Name the skills to disable.");
  await switchNamed(planner, await planner.chosen(request.agents), request.names, "disable");
}

async function switchNamed(
  planner: Planner,
  views: readonly AgentView[],
  names: readonly string[],
  mode: SwitchMode,
): Promise<void> {
  const named = names.map((typed) => ({ typed, skills: planner.resolve(typed, views) }));
  const copies = new Set(named.flatMap(({ skills }) => skills.map(({ realPath }) => realPath)));
  const reached = new Set<string>();
  for (const view of views) {
    const entries = named.flatMap(({ typed, skills }) => {
      const own = planner.entriesOf(view, skills);
      const shelved = own.length > 0 ? [] : planner.shelvedEntriesOf(view, skills);
      if (own.length + shelved.length > 0) reached.add(typed);
      if (mode === "disable") return [...own, ...shelved];
      if (shelved.length > 0) planner.notes.add(`Nothing changes for ${typed} where it is on the shelf already.`);
      return own;
    });
    switchAll(planner, view, entries, mode, copies);
    await noteOtherProjects(planner, view, entries);
  }
  const titles = views.map(({ agent }) => agent.title).join(" or ");
  for (const typed of names)
    if (!reached.has(typed))
      planner.notes.add(`${typed} is not among the skills that ${titles} can list, so nothing changes for it.`);
}

/** `copies` are the files that the user's names stand for, shadowed ones included. */
function switchAll(
  planner: Planner,
  view: AgentView,
  entries: readonly Entry[],
  mode: SwitchMode,
  copies: ReadonlySet<string> = new Set(),
): void {
  const { agent } = view;
  if (entries.length === 0) return;
  const routerName = routerSkillName(planner.context, view);
  const isParked = parkedIn(readParked(planner.host), agent.id);
  const bystandersOf = bystanders(view);
  const meant = new Set(entries.map(({ realPath }) => realPath));
  const routerIsOff = view.inventory.entries.some(
    ({ name, shown, disabledBy }) => name === routerName && shown === "absent" && disabledBy === "switch",
  );
  let needsWayBack = false;

  function switchOne(entry: Entry): string | undefined {
    const earlier = planner.claimsOn(agent.id, entry);
    const standing = isParked(entry) ? earlier.find(({ kind }) => kind === "parked") : undefined;
    const reason = standing ? undefined : reasonToLeave(entry, mode, isParked(entry));
    if (reason) return reason;
    const claim = switchClaim(planner.context, view, entry, mode, standing?.statusBefore);
    if (typeof claim === "string") return claim;
    if (routerIsOff && claim.kind === "parked" && claim.status === "off")
      return "the router skill, its way back, is switched off there";
    needsWayBack ||= standing !== undefined && mode !== "disable";
    if (standing && (standing.key === claim.key || mode === "park")) return "it is parked already";
    const isMeant = ({ realPath, scope }: Entry) =>
      meant.has(realPath) || (scope === entry.scope && copies.has(realPath));
    const bystander = bystandersOf(entry, claim).find((other) => !isMeant(other));
    if (bystander)
      return `the switch would also hit ${shortPath(planner.host, bystander.path)}. Give both paths to switch both`;
    for (const old of earlier) if (old.key !== claim.key) planner.remove(old);
    planner.add(claim);
    noteReach(planner, view, entry, claim);
    needsWayBack ||= mode !== "disable";
    return undefined;
  }

  for (const entry of entries) {
    const reason = switchOne(entry);
    if (reason) planner.notes.add(`Nothing changes for ${entry.name} in ${agent.title}, because ${reason}.`);
  }
  if (needsWayBack) planner.connect(view);
}

function reasonToLeave({ shown, reason, note, plugin }: Entry, mode: SwitchMode, parked: boolean): string | undefined {
  if (shown === "full" || (shown === "name" && mode !== "park")) return undefined;
  if (shown === "name") return "your own setting lists it by name only";
  if (parked) return `it is parked with its plugin, ${plugin}`;
  return `it is ${reason}${note ? ` (${note})` : ""}`;
}

function noteReach(planner: Planner, { agent }: AgentView, entry: Entry, claim: SwitchClaim): void {
  if (entry.scope === "project" && !claim.byPath)
    planner.notes.add(
      `${agent.title} switches by name, so this holds for a skill called ${entry.name} in any project.`,
    );
}

/** The user named the skill, so it is switched all the same. */
async function noteOtherProjects(planner: Planner, { agent }: AgentView, entries: readonly Entry[]): Promise<void> {
  const claims = new Map(
    planner.steps.flatMap(({ op, claim }) =>
      op === "add" && "status" in claim && claim.agent === agent.id && !claim.byPath ? [[claim.path, claim]] : [],
    ),
  );
  if (claims.size === 0) return;
  const namesakeOf = namesakesIn(planner.context, (await readUsage(planner.host, agent)).projects);
  const hit = entries.flatMap((entry) => {
    const claim = claims.get(entry.realPath);
    const path = claim && namesakeOf(entry, claim);
    return path && !claims.has(path) ? shortPath(planner.host, path) : [];
  });
  if (hit.length > 0) planner.notes.add(`${agent.title} switches by name, so this also reaches ${someOf(hit)}.`);
}

function parkPlugin(planner: Planner, views: readonly AgentView[], typed: string): void {
  const all = views.flatMap((view) => view.inventory.plugins.map((plugin) => ({ view, plugin })));
  const fitting = all.filter(({ plugin }) => plugin.id === typed || plugin.id.split("@")[0] === typed);
  const ids = (list: typeof all) => [...new Set(list.map(({ plugin }) => plugin.id))];
  if (fitting.length === 0)
    throw new UserError(`No plugin is called "${typed}". Installed: ${ids(all).join(", ") || "none"}.`);
  if (ids(fitting).length > 1) throw new UserError(`"${typed}" fits several plugins: ${ids(fitting).join(", ")}.`);
  for (const { view, plugin } of fitting) {
    const { title, id: agent } = view.agent;
    const own = view.inventory.entries.filter((entry) => entry.plugin === plugin.id && entry.kind === "skill");
    const whole = plugin.enabled ? pluginClaim(planner.context, view, plugin) : undefined;
    if (!plugin.enabled) {
      const ours = planner.state.claims.some(
        (claim) => claim.kind === "plugin" && claim.agent === agent && claim.id === plugin.id,
      );
      planner.notes.add(
        `Nothing changes for ${plugin.id} in ${title}, because it is ${ours ? "parked already" : "disabled"}.`,
      );
    } else if (typeof whole === "string") {
      planner.notes.add(`Nothing changes for ${plugin.id} in ${title}, because ${whole}.`);
    } else if (whole) {
      planner.add(whole.claim);
      planner.connect(view);
      const others =
        whole.alsoStops.length > 0
          ? `These stop with it: ${whole.alsoStops.join("; ")}.`
          : "It has no hooks, MCP servers or commands.";
      planner.notes.add(`${plugin.id} is switched off, and its skills are routed by path. ${others}`);
    } else {
      switchAll(planner, view, own, "park");
      planner.notes.add(`${title} can switch a plugin's skills singly, so the rest of ${plugin.id} stays on.`);
    }
  }
}

async function parkUnused(planner: Planner, view: AgentView, days: number, mode: SwitchMode): Promise<void> {
  const { host, skills, config } = planner;
  const { agent, inventory } = view;
  const usage = await readUsage(host, agent);
  const uses = usage.of(inventory.entries);
  const lastUsed = new Map(inventory.entries.map((entry, at) => [entry, uses[at]?.lastUsed ?? null]));
  const isParked = parkedIn(readParked(host), agent.id);
  const { entries, obstacle, spared } = await pickUnused(host, {
    ...view,
    render: await planner.renderer(view),
    skills,
    pinned: config.pinned,
    days,
    history: usage,
    lastUsed: (entry) => lastUsed.get(entry) ?? null,
    isCandidate: (entry) => entry.shown === "full" || (mode === "hide" && entry.shown === "name" && isParked(entry)),
  });
  if (obstacle || entries.length === 0)
    planner.notes.add(obstacle ?? `No more unused skills to park in ${agent.title}.`);
  for (const [reason, names] of Object.entries(spared))
    planner.notes.add(`Spared in ${agent.title}, as ${reason}: ${someOf(names, 8)}.`);
  for (const { path, message } of usage.gaps.filter(({ wholeFile }) => wholeFile && !obstacle).slice(0, GAPS_SHOWN))
    planner.notes.add(`Uses may be missing. ${shortPath(host, path)}: ${message}.`);
  switchAll(planner, view, entries, mode);
}
