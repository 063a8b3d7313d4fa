import { basename, dirname } from "node:path";
import { agentById } from "../../agents";
import type { Entry, Listing, ListingRow, Renderer, WhatIf } from "../../agents/listing";
import { FULL, isLoaded, NAME_ONLY, PLUGIN_OFF, SHADOWED, SWITCHED_OFF } from "../../agents/visibility";
import { agentIdOf, agentIdsOf, isShelf, isSwitch, type SwitchPosition } from "../../setup/patch";
import { adding, type Effect, type Step } from "./plan";
import type { Planner } from "./planner";
import { routerEntry } from "./router-skill";
import type { AgentView } from "./view";

const SWITCHED = { on: FULL, "name-only": NAME_ONLY, off: SWITCHED_OFF };

/** Returns the effect on each listing that the steps change. */
export async function effectsOf(planner: Planner, steps: readonly Step[]): Promise<Effect[]> {
  // A skill comes back from the shelf as it was listed then, unless we have disabled it since.
  const returning = new Set(
    steps
      .flatMap(({ op, patch }) => (op === "remove" && isShelf(patch) ? patch.entries : []))
      .map(({ entry }) => entry.realPath),
  );
  const disabled = planner.state.patches.filter((patch) => patch.kind === "disabled" && returning.has(patch.path));
  const here = steps.filter(
    ({ patch }) => patch.kind !== "wish" && (patch.project ?? planner.project) === planner.project,
  );
  const effects: Effect[] = [];
  for (const profile of new Set(here.flatMap(({ patch }) => patch.agents))) {
    const view = await planner.view(agentById(agentIdOf(profile)));
    if (view.profile === profile)
      effects.push(effectOf(view, await planner.renderer(view), [...disabled.map(adding), ...here]));
  }
  for (const view of await planner.known()) {
    const isReached = !effects.some(({ agent }) => agent === view.agent.id) && obeyedSteps(view, here).length > 0;
    if (isReached) effects.push(effectOf(view, await planner.renderer(view), here));
  }
  return effects;
}

/** Returns the steps for other agents that affect this one too, because it obeys their switches. */
export function obeyedSteps({ agent, inventory }: AgentView, steps: readonly Step[]): Step[] {
  if (!agent.obeys) return [];
  const names = new Set(inventory.entries.flatMap(({ name, plugin }) => [name, plugin]));
  return steps.filter(({ patch, changes }) => {
    const [other] = agentIdsOf(patch).filter((id) => agent.obeys?.includes(id));
    if (!other || changes.length === 0 || !("name" in patch) || !names.has(patch.name)) return false;
    return agentById(other).switchesWholePlugins ? "unlisted" in patch : isSwitch(patch);
  });
}

/** Returns the listing before minus the listing after, both by the agent's own rules. */
export function effectOf(view: AgentView, render: Renderer, steps: readonly Step[]): Effect {
  const { agent, inventory } = view;
  const before = render(inventory.entries);
  const after = steps.length > 0 ? listingAfter(view, render, steps) : before;
  return {
    agent: agent.id,
    title: agent.title,
    tokensBefore: before.tokens,
    tokensAfter: after.tokens,
    descriptionsWonBack: after === before ? 0 : cutOnlyIn(before, after) - cutOnlyIn(after, before),
    estimated: before.estimated,
  };
}

/** Counts the descriptions that the budget cuts in `listing`, and that `other` shows in full. */
function cutOnlyIn(listing: Listing, other: Listing): number {
  // A built-in may have no file.
  const identity = ({ entry }: ListingRow) => entry.path || entry.name;
  const cut = new Set(listing.rows.filter((row) => row.reason === "budget").map(identity));
  return other.rows.filter((row) => row.shown === "full" && cut.has(identity(row))).length;
}

export function listingAfter(view: AgentView, render: Renderer, steps: readonly Step[]): Listing {
  return render(steps.length > 0 ? entriesAfter(view, steps) : view.inventory.entries, budgetAfter(view, steps));
}

/** Returns the agent's budget setting after these steps, if they change it. */
export function budgetAfter({ profile }: AgentView, steps: readonly Step[]): WhatIf | undefined {
  const last = steps.findLast(
    ({ patch, changes }) => patch.kind === "budget" && patch.agents.includes(profile) && changes.length > 0,
  );
  const change = last?.changes[0];
  if (change?.kind !== "key") return undefined;
  return { budgetSetting: last?.op === "add" ? change.value : JSON.parse(change.earlier ?? "null") };
}

/** Returns the inventory's entries in their order, as they will be, and then any new ones. */
export function entriesAfter(view: AgentView, steps: readonly Step[]): Entry[] {
  const { agent, profile, control, inventory } = view;
  const obeyed = new Set(obeyedSteps(view, steps).map(({ patch }) => patch));
  /** The keys are names or real paths. */
  const switched = new Map<string, SwitchPosition>();
  const gone = new Set<string>();
  const added: Entry[] = [];
  let entries = inventory.entries;
  // A project's switch is stronger than the user's, so its additions come last.
  const isStronger = ({ op, patch }: Step) => op === "add" && patch.fromProjectFile === true;
  for (const { op, patch, changes } of [...steps.filter((step) => !isStronger(step)), ...steps.filter(isStronger)]) {
    const [first] = changes;
    if (!first) continue;
    const isOwn = patch.agents.includes(profile) || obeyed.has(patch);
    if (isOwn && isSwitch(patch))
      switched.set(patch.byPath ? patch.path : patch.name, op === "add" ? patch.position : patch.positionBefore);
    if (isOwn && "unlisted" in patch) {
      const visibility = (op === "add") === (patch.kind === "plugin") ? PLUGIN_OFF : FULL;
      entries = entries.map((entry) =>
        entry.plugin === patch.name && !patch.unlisted.includes(entry.name) ? { ...entry, ...visibility } : entry,
      );
    }
    for (const moved of patch.kind === "shelved" ? patch.entries : []) {
      if (moved.agent === agent.id && op === "add") gone.add(moved.entry.path);
      if (moved.agent === agent.id && op === "remove") added.push(moved.entry);
    }
    if (patch.kind === "router" && first.kind === "file" && first.earlier === undefined) {
      const folder = dirname(first.file);
      const name = basename(folder);
      const reads = inventory.roots.some(({ path }) => path === dirname(folder));
      if (op === "remove") gone.add(first.file);
      else if (reads) added.push(routerEntry(name, first.file));
    }
  }
  const all = gone.size + added.length > 0 ? afterMoves(entries, gone, added, control.listsNamesakes) : entries;
  return all.map((entry): Entry => {
    if (gone.has(entry.path)) return entry;
    const position = switched.get(entry.realPath) ?? switched.get(entry.name);
    const followsSwitch = entry.shown === "full" || entry.disabledBy === "switch";
    if (!position || !followsSwitch) return entry;
    const { shown, reason, disabledBy } = SWITCHED[position];
    return { ...entry, shown, reason, disabledBy };
  });
}

/** A removed entry makes way for one that it shadowed. An added entry is shadowed if its name is taken. */
function afterMoves(entries: Entry[], gone: ReadonlySet<string>, added: Entry[], listsNamesakes = false): Entry[] {
  const vacant = new Map(
    entries.filter((each) => gone.has(each.path) && isLoaded(each)).map((each) => [each.name, each]),
  );
  const staying = entries.map((entry): Entry => {
    if (gone.has(entry.path)) return { ...entry, ...SWITCHED_OFF };
    const former = entry.reason === "shadowed" && vacant.get(entry.name);
    return former && vacant.delete(entry.name)
      ? { ...entry, shown: former.shown, reason: former.reason, disabledBy: former.disabledBy }
      : entry;
  });
  const taken = new Set(staying.filter((each) => !gone.has(each.path) && isLoaded(each)).map(({ name }) => name));
  const coming = added.map((entry): Entry => {
    if (listsNamesakes || !isLoaded(entry)) return entry;
    if (taken.has(entry.name)) return { ...entry, ...SHADOWED };
    taken.add(entry.name);
    return entry;
  });
  return [...staying, ...coming];
}
