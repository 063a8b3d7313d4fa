import { dirname, relative, sep } from "node:path";
import type { Agent } from "../agents/agent";
import { isNewer } from "../agents/common/version";
import { newContext } from "../agents/context";
import type { Entry, Inventory, ListingRow, Renderer, Scope } from "../agents/listing";
import { FULL, SWITCHED_OFF } from "../agents/visibility";
import type { Problem } from "../base/errors";
import { type Host, isInside, shortPath } from "../base/host";
import { DAY_MS } from "../base/time";
import type { Catalog } from "../catalog/catalog";
import type { SkillLookup } from "../catalog/find-skill";
import type { Skill } from "../catalog/skill";
import { fitListing } from "../parking/plan/fit";
import { findParkable, lastUseOf, type Obstacle, type Parkable } from "../parking/plan/parkable";
import type { Effect } from "../parking/plan/plan";
import { ParkingTrial } from "../parking/plan/trial";
import { DEFAULT_UNUSED_DAYS, pickUnused, type UnusedSkills } from "../parking/plan/unused";
import { openView } from "../parking/plan/view";
import type { ConnectionStatus } from "../parking/status";
import { isRouterSkill, type Parked } from "../setup/parked";
import { saveCounts } from "../usage/learning/update-counts";
import { reviewOffers } from "../usage/offers/review";
import { readUsage, type SkillUsage } from "../usage/usage";
import { type AdviceContext, adviseOn } from "./advice";
import { type CompetingPairByHash, groupCompeting } from "./competing";
import { findDuplicates, findUnusedPlugins } from "./findings";
import { reportOffers } from "./offers";
import type { AgentReport, Saving, SkillRow } from "./report";

/** What the reports of all agents are made from. */
export interface ReportInputs {
  host: Host;
  catalog: Catalog;
  skills: Skill[];
  lookup: SkillLookup;
  parked: Parked;
  pinned: readonly string[];
  learn: boolean;
  advises: boolean;
  connections: ConnectionStatus[];
  pairs: CompetingPairByHash[];
  model?: string;
}

/** Only a few plugins get advice, because each takes two more listings to work out. */
const PLUGINS_ADVISED = 3;

/** Joins one agent's listing with its history. */
export async function reportOnAgent(inputs: ReportInputs, agent: Agent): Promise<AgentReport> {
  const { host, catalog, lookup, pinned, model } = inputs;
  const { trial, render, problems } = await openListing(host, catalog, agent, model);
  const { inventory, control } = trial.view;
  const { rows: listed, ...totals } = render(inventory.entries);
  const shelved = shelvedRows(inputs, agent);
  const rows = [...listed, ...shelved];
  const entries = rows.map(({ entry }) => entry);

  const { of: usageOf, projects, recorded, ...history } = await readUsage(host, agent);
  const tallies = usageOf(entries);
  const parkable = await findParkable({
    trial,
    routed: lookup,
    pinned,
    mode: "park",
    days: DEFAULT_UNUSED_DAYS,
    history: { ...history, projects },
    lastUsed: lastUseOf(entries, tallies),
  });
  const switchable = new Set(parkable.skills.map(({ entry }) => entry));
  const isParked = inputs.parked.in(agent.id);
  const parked = new Set([
    ...listed.map(({ entry }) => entry).filter(isParked),
    ...shelved.filter((row) => row.parked).map(({ entry }) => entry),
  ]);
  const measureSaving = () => render(withNothingParked(entries, parked)).tokens - totals.tokens;
  // The listing for another model is not the one that the agent is sent.
  const review = await reviewOffers(host, agent.id, recorded, model ? undefined : measureSaving);
  if (inputs.learn) saveCounts(host, agent.id, recorded, review.recent);
  const offers = reportOffers(host, review, entries);
  const sourceOf = sourceFinder(host, inventory);
  const skills = rows.map((row, index) => {
    const { entry } = row;
    return skillRow(
      row,
      {
        parked: parked.has(entry),
        parkable: control.switchSkill ? switchable.has(entry) : isMovable(entry),
        source: sourceOf(entry),
        offered: offers.of(entry),
      },
      tallies[index],
    );
  });

  const connection = inputs.connections.find((each) => each.agent === agent.id);
  const overBudget = listed.filter((row) => row.reason === "budget");
  const leftOut = overBudget.filter((row) => row.shown === "absent").length;
  const report: AgentReport = {
    agent: agent.id,
    title: agent.title,
    version: await versionOf(host, agent),
    listing: { ...totals, descriptionsCut: overBudget.length - leftOut, leftOut },
    skills: withoutSecondLinks(skills),
    history: { ...history, gaps: [...history.gaps, ...(review.problem ? [review.problem] : [])] },
    unused: null,
    unusedPlugins: history.since === null ? [] : findUnusedPlugins(skills),
    duplicates: findDuplicates(skills, lookup),
    competing: groupCompeting(skills, lookup, inputs.pairs),
    hook: { connected: connection?.connected ?? false, lastRan: connection?.lastRun ?? null },
    offers: offers.report,
    problems,
    drift: (connection?.drift ?? []).map(({ message, command }) => ({
      kind: "repair",
      message: withoutRepeat(host, problems, message),
      command,
    })),
    advice: [],
  };
  return inputs.advises ? withAdvice(report, parkable) : report;
}

function withAdvice(facts: AgentReport, parkable: Parkable): AgentReport {
  const unused = pickUnused(parkable);
  const paths = unused.entries.map((entry) => entry.realPath);
  const saving = savingOf(parkable.trial.effectOf(unused.patches));
  const report = { ...facts, unused: paths.length > 0 ? { ...saving, paths } : null };
  return { ...report, advice: adviseOn(report, adviceContext(report, parkable, unused)) };
}

/** Works out what each thing that could be advised would save. */
function adviceContext(
  { history, unusedPlugins, problems }: AgentReport,
  parkable: Parkable,
  unused: UnusedSkills,
): AdviceContext {
  const { trial, routed, lastUsed } = parkable;
  const { host } = trial.context;
  const now = host.now();
  const textOf = (obstacle: Obstacle | undefined) => obstacle && withoutRepeat(host, problems, obstacle.text);
  const fit = fitListing(parkable, { hasLimit: false });
  // A few days without a use do not yet show that a plugin is unused.
  const knownLongEnough = (history.since ?? now) <= now - DEFAULT_UNUSED_DAYS * DAY_MS;
  return {
    now,
    unusedSince: unused.entries.reduce((latest, entry) => Math.max(latest, lastUsed(entry) ?? 0), history.since ?? 0),
    fit: {
      parks: fit.entries.length,
      limits: fit.limit !== undefined,
      saving: savingOf(trial.effectOf(fit.patches)),
      obstacle: textOf(fit.obstacle),
    },
    obstacle: textOf(unused.obstacle),
    spared: unused.spared,
    plugins: unusedPlugins
      .slice(0, knownLongEnough ? PLUGINS_ADVISED : 0)
      .map((plugin) => ({ ...plugin, saving: savingOf(trial.effectOfParkingPlugin(plugin.id)) })),
    nameOf: ({ name, path }) => (!name.startsWith("-") && routed.called(name).length === 1 ? name : path),
  };
}

/** The report says once what is wrong with a settings file. Whatever else runs into that file only names it. */
function withoutRepeat(host: Host, problems: readonly Problem[], message: string): string {
  const broken = problems.find(({ path }) => message.includes(path) || message.includes(shortPath(host, path)));
  return broken ? `Fix ${shortPath(host, broken.path)} first.` : message;
}

/** Returns what parking these skills, given by real path, would save. */
export async function savingFrom(
  host: Host,
  catalog: Catalog,
  agent: Agent,
  paths: readonly string[],
): Promise<Saving> {
  const { trial } = await openListing(host, catalog, agent, undefined);
  const chosen = new Set(paths);
  const entries = trial.view.inventory.entries.filter((entry) => entry.shown === "full" && chosen.has(entry.realPath));
  return savingOf(trial.effectOfParking(entries));
}

async function openListing(host: Host, catalog: Catalog, agent: Agent, model: string | undefined) {
  const context = newContext(host);
  const view = await openView(context, agent, catalog);
  const { inventory } = view;
  const renderAny = (await agent.listing()).renderer(context, inventory, { model });
  // Every what-if listing is compared with the present one, so that is rendered only once.
  const present = renderAny(inventory.entries);
  const render: Renderer = (entries, whatIf) => (entries === inventory.entries ? present : renderAny(entries, whatIf));
  return { trial: new ParkingTrial(context, view, render), render, problems: [...context.reader.problems] };
}

function withNothingParked(entries: readonly Entry[], parked: ReadonlySet<Entry>): Entry[] {
  return entries
    .filter(({ name }) => !isRouterSkill(name))
    .map((entry) => (parked.has(entry) ? { ...entry, ...FULL } : entry));
}

async function versionOf(host: Host, agent: Agent): Promise<AgentReport["version"]> {
  const { release } = await agent.listing();
  if (!release) return null;
  const inUse = release.inUse(newContext(host)) ?? null;
  return { inUse, checked: release.checked, isNewer: inUse !== null && isNewer(inUse, release.checked) };
}

/** For an agent with no switch, parking is `park --move`. */
function isMovable({ kind, scope, shown, name }: Entry): boolean {
  return kind === "skill" && scope === "user" && shown === "full" && !isRouterSkill(name);
}

export function savingOf({ tokensBefore, tokensAfter, descriptionsWonBack }: Effect): Saving {
  return { tokensBefore, tokensAfter, descriptionsBack: descriptionsWonBack };
}

function skillRow(
  { entry, shown, reason, tokens }: ListingRow,
  { parked, parkable, source, offered }: Pick<SkillRow, "parked" | "parkable" | "source" | "offered">,
  usage: SkillUsage | undefined,
): SkillRow {
  return {
    name: entry.name,
    // The description of a built-in without a file may be only filler of the right size.
    description: entry.path === "" ? "" : entry.description,
    kind: entry.kind,
    path: entry.path,
    realPath: entry.realPath,
    scope: entry.scope,
    plugin: entry.plugin,
    source,
    shown,
    // The model may still load a skill that is listed by name, so it is not disabled, whoever hid its description.
    reason: parked || (shown === "name" && reason === "disabled") ? "parked" : reason,
    note: entry.note,
    ours: isRouterSkill(entry.name),
    parked,
    parkable,
    tokens,
    tokens7d: usage?.tokens7d ?? null,
    uses: usage?.uses ?? 0,
    recentUses: usage?.recentUses ?? 0,
    lastUsed: usage?.lastUsed ?? null,
    offered,
  };
}

/** Another link to a file that the agent already has is the same skill, not a shadowed copy. So is another router skill. */
function withoutSecondLinks(rows: SkillRow[]): SkillRow[] {
  const onlyShadowed = new Set(rows.filter((row) => row.reason === "shadowed").map((row) => row.realPath));
  for (const row of rows) if (row.reason !== "shadowed" && row.realPath) onlyShadowed.delete(row.realPath);
  return rows.filter((row) => row.reason !== "shadowed" || (!row.ours && onlyShadowed.has(row.realPath)));
}

/** The agent no longer finds a skill that was moved to the shelf, but it is still that agent's parked skill. */
function shelvedRows({ skills, parked }: ReportInputs, agent: Agent): (ListingRow & { parked: boolean })[] {
  const paths = new Set(
    parked
      .moved()
      .filter(({ isOnShelf, agents }) => isOnShelf && agents.includes(agent.id))
      .map(({ path }) => path),
  );
  if (paths.size === 0) return [];
  return skills.flatMap(({ name, description, realPath, places, disabledIn }) => {
    const path = [realPath, ...places.map((place) => place.path)].find((each) => paths.has(each));
    if (!path) return [];
    const entry: Entry = {
      name,
      description,
      kind: "skill",
      path,
      realPath,
      scope: "user",
      ...SWITCHED_OFF,
      note: "On the shelf",
    };
    return [{ entry, shown: "absent", reason: "disabled", tokens: 0, parked: !disabledIn.includes(agent.id) }];
  });
}

/** Makes a function that says where an entry comes from, for people. */
function sourceFinder(host: Host, { roots }: Inventory): (entry: Entry) => string {
  const nameOf = (folder: string, scope: Scope) =>
    scope === "project" && isInside(host.cwd, folder) ? relative(host.cwd, folder) : shortPath(host, folder);
  const named = roots.map(({ path, scope }) => ({ prefix: path + sep, name: nameOf(path, scope) }));
  return ({ path, plugin, scope }) => {
    if (plugin) return plugin;
    if (scope === "builtin") return "built-in";
    const root = named.find(({ prefix }) => path.startsWith(prefix));
    return root?.name ?? nameOf(dirname(path.replace(/[\\/]SKILL\.md$/, "")), scope);
  };
}
