import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { matchesWildcard } from "../../agents/common/wildcard";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath, shortPath } from "../../base/host";
import { someOf } from "../../base/text";
import type { Skill } from "../../catalog/skill";
import { agentIdOf, isConnection, isParking, isShelf, isSwitch, type Patch } from "../../setup/patch";
import { isGlob, type NamedSkill, projectSetupPath, projectSkillName } from "../../setup/setup";
import { isPluginCalled, NameResolver } from "./names";
import type { RequestTo } from "./plan";
import type { Planner } from "./planner";
import { disconnect } from "./reconcile";
import type { AgentView } from "./router-skill";
import { switchPatch } from "./switches";
import { findUnclaimed } from "./unclaimed";
import { pluginSkill } from "./wanted";

const PARKING_LISTS = ["parked", "hidden"] as const;

/** Takes out of the set-up what `unpark` names. */
export async function wishToUnpark(planner: Planner, request: RequestTo<"unpark">): Promise<void> {
  const { names = [], plugins = [], all, inProject } = request;
  if (names.length === 0 && plugins.length === 0 && !all)
    throw new UserError("Say what to unpark: names, --plugin ID or --all.");
  const project = inProject ? planner.requireProject() : undefined;
  const views = await planner.known(request.agents);
  const unparkers = views.map((view) => new Unparker(planner, view, project));
  // The agent stays connected, even if only the skills that now come back said so.
  for (const { profile } of project ? [] : views)
    if (planner.recorded(profile).some(isConnection)) planner.after.user.add(profile, "connected", true);
  if (all) {
    for (const unparker of unparkers) unparker.all();
    if (!project) noteStillParked(planner, views);
    return;
  }
  for (const unparker of unparkers) await unparker.claimUnclaimed(names, plugins);
  const resolver = new NameResolver(planner, views);
  const noteUnchanged = (typed: string) =>
    planner.note(`Nothing changes for ${typed}, because skrt has not parked it.`);
  for (const typed of names) {
    let skills: Skill[] = [];
    let error: unknown;
    try {
      skills = resolver.skills(typed);
    } catch (unknownName) {
      // The set-up may still name a skill that has been deleted, or that is not installed here.
      error = unknownName;
    }
    const takeBack = (what: "parked" | "disabled") =>
      unparkers.filter((unparker) => unparker.skill(typed, skills, resolver, what)).length > 0;
    // Where it is parked nowhere, a named skill comes back from our own `disable`.
    if (takeBack("parked") || takeBack("disabled")) continue;
    if (error) throw error;
    noteUnchanged(typed);
  }
  for (const typed of plugins) if (!unparkers.filter((unparker) => unparker.plugin(typed)).length) noteUnchanged(typed);
}

/** An agent's parked skills come back in the same plan, as they would have no way back without it. */
export async function wishToDisconnect(planner: Planner, ids: string[] = []): Promise<void> {
  const { user } = planner.after;
  const views = await planner.known(ids);
  // With no agent named, this is how skrt is uninstalled, so it reaches the profiles that are not in use too.
  const others = ids.length > 0 ? [] : planner.state.patches.flatMap(({ agents }) => agents);
  for (const profile of new Set([...views.map((view) => view.profile), ...others])) {
    unparkEverything(planner, profile);
    user.clear(profile, ["connected"]);
    for (const patch of planner.recorded(profile))
      if (isConnection(patch) || patch.kind === "unclaimed") planner.remove(patch);
  }
  for (const view of views) {
    disconnect(planner, view);
    const disabled = planner.planned(view.profile).flatMap((patch) => (patch.kind === "disabled" ? patch.name : []));
    const unclaimed = (await planner.attempt(view.agent.id, () => findUnclaimed(planner, view))) ?? [];
    if (disabled.length > 0)
      planner.note(`These stay disabled in ${view.agent.title}: ${someOf(disabled)}.`, {
        hint: "skrt unpark NAME enables one.",
      });
    if (unclaimed.length > 0)
      planner.note(
        `No set-up names these, so they stay switched off in ${view.agent.title}: ${someOf(unclaimed.map(({ name }) => name))}.`,
      );
  }
}

/** Takes one agent's wishes out of the user's set-up or the project's. Each method tells whether it found any. */
class Unparker {
  private readonly setup;
  private readonly key: string;
  /** The recorded patches, by each name and path by which a user may mean them. */
  private readonly recorded: Map<string, Patch[]>;

  constructor(
    private readonly planner: Planner,
    private readonly view: AgentView,
    private readonly project: string | undefined,
  ) {
    this.setup = project ? planner.after.project : planner.after.user;
    this.key = project ? view.agent.id : view.profile;
    const atThisLevel = (patch: Patch) => (patch.fromProjectFile ? patch.project === project : !project);
    this.recorded = groupBy(planner.recorded(view.profile).filter(atThisLevel), (patch) => {
      if (!("path" in patch)) return "name" in patch ? [patch.name] : [];
      const places = [patch, ...(isShelf(patch) ? patch.entries.map(({ entry }) => entry) : [])];
      const spellings = places.flatMap(({ name, path }) => [name, path, dirname(path)]);
      return [...new Set([...spellings, planner.context.reader.realPath(patch.path)])];
    });
  }

  all(): void {
    const { planner, view, setup, key } = this;
    if (!this.project) {
      unparkEverything(planner, view.profile);
      return;
    }
    setup.clear(key, [...PARKING_LISTS, "plugins"]);
    const parked = view.inventory.entries.filter((entry) => this.isParkedForUser(entry));
    if (parked.length > 0 && this.canList(parked[0] as NamedSkill, "the skills that are parked for you"))
      setup.add(key, "except", "*");
  }

  /** An unclaimed skill that the user names counts as parked, so that it is switched on again. */
  async claimUnclaimed(names: readonly string[], plugins: readonly string[]): Promise<void> {
    const { planner, view } = this;
    const unclaimed = this.project ? [] : await planner.attempt(view.agent.id, () => findUnclaimed(planner, view));
    for (const { name, list } of unclaimed ?? []) {
      const isNamed = (typed: string) =>
        matchesWildcard(typed, name) ||
        view.inventory.entries.some((entry) => entry.name === name && entry.realPath === typed);
      if (list === "plugins" ? plugins.some((typed) => isPluginCalled(name, typed)) : names.some(isNamed))
        for (const { user } of [planner.before, planner.after]) user.add(view.profile, list, name);
    }
  }

  skill(typed: string, skills: readonly Skill[], resolver: NameResolver, what: "parked" | "disabled"): boolean {
    const { planner, view, setup, key } = this;
    const lists = what === "parked" ? PARKING_LISTS : (["disabled"] as const);
    const spellings = [typed, expandPath(planner.host, typed), ...skills.map(({ realPath }) => realPath)];
    const patches = [...new Set(spellings.flatMap((spelling) => this.recorded.get(spelling) ?? []))].filter((patch) =>
      what === "parked" ? isParking(patch) : patch.kind === "disabled",
    );
    const entries = resolver.entries(view, skills);
    const wished = isGlob(typed)
      ? lists.flatMap((list) => setup.list(key, list)).filter((name) => matchesWildcard(typed, name))
      : [typed];
    let found = patches.length > 0;
    for (const list of lists) for (const name of wished) found = setup.delete(key, list, name) || found;
    for (const name of new Set([typed, ...skills.map((skill) => skill.name)]))
      if (what === "parked" && !this.project) found = setup.delete(key, "shelved", name) || found;
    for (const patch of patches.filter(isShelf)) unshelve(planner, patch);
    for (const skill of [...entries, ...patches.filter(isSwitch)]) found = this.takeBack(skill, lists) || found;
    // An exception has no more use once its glob has gone.
    for (const name of isGlob(typed) && !this.project ? setup.list(key, "except") : []) {
      if (!matchesWildcard(typed, name) || !setup.delete(key, "except", name)) continue;
      if (setup.listOf(key, { name, path: "", scope: "user" })) setup.add(key, "except", name);
    }
    for (const skill of found ? [...entries, ...patches.filter(isSwitch)] : [])
      if (!lists.some((list) => list === setup.listOf(key, skill))) planner.request(view, skill.name);
    // A skill that was parked with its whole plugin can only come back with it.
    const plugins = view.control.switchPlugin && what === "parked" ? entries.flatMap(({ plugin }) => plugin ?? []) : [];
    for (const id of new Set(plugins)) {
      if (!this.isParkedForUser(pluginSkill(id)) && !setup.has(key, "plugins", id)) continue;
      this.plugin(id);
      planner.note(`${view.agent.title} cannot switch a plugin's skills singly, so all of ${id} comes back.`);
      found = true;
    }
    return found;
  }

  plugin(typed: string): boolean {
    const { planner, view, setup, key } = this;
    const ids = [...view.inventory.plugins.map(({ id }) => id), ...setup.list(key, "plugins")];
    const fitting = [...new Set(ids)].filter((id) => isPluginCalled(id, typed));
    return (
      fitting.filter((id) => {
        let found = setup.delete(key, "plugins", id) || this.recorded.has(id);
        const own = view.inventory.entries.filter(({ plugin }) => plugin === id);
        if (this.project && this.isParkedForUser(pluginSkill(id)) && (!own[0] || this.canList(own[0], id))) {
          setup.add(key, "except", id);
          found = true;
        }
        for (const entry of view.control.switchPlugin ? [] : own) found = this.takeBack(entry, PARKING_LISTS) || found;
        planner.request(view, id);
        return found;
      }).length > 0
    );
  }

  /** Takes a skill's name off these lists. If a glob, a plugin or a followed agent still covers it, it is excepted. */
  private takeBack(skill: NamedSkill, lists: readonly string[]): boolean {
    const { planner, view, setup, key } = this;
    if (skill.plugin && view.control.switchPlugin) return false;
    const isListed = () => lists.includes(setup.listOf(key, skill) ?? "");
    const isForUser = this.project !== undefined && lists === PARKING_LISTS && this.isParkedForUser(skill);
    if (!isListed() && !isForUser) return false;
    const named = setup.naming(key, skill);
    if (named && lists.includes(named.list)) setup.delete(key, named.list, named.name);
    if (isListed() || (isForUser && this.canList(skill, skill.name))) setup.add(key, "except", skill.name);
    // The same name may be parked in another project, and must stay so there.
    const elsewhere = this.recorded
      .get(skill.name)
      ?.some(({ project }) => project && project !== planner.project && existsSync(project));
    if (
      named?.name === projectSkillName(skill) &&
      elsewhere &&
      this.recorded.get(skill.name)?.some(({ project }) => project === planner.project)
    ) {
      setup.add(key, named.list, named.name);
      for (const patch of this.recorded.get(skill.name) ?? [])
        if (patch.project === planner.project) planner.remove(patch);
    }
    return true;
  }

  private isParkedForUser(skill: NamedSkill): boolean {
    const list = this.planner.after.user.listOf(this.view.profile, skill);
    return list === "parked" || list === "hidden";
  }

  /** Whether the agent can list in one project what the user's settings switch off. If not, a note says so. */
  private canList(skill: NamedSkill, what: string): boolean {
    const { planner, view } = this;
    const entry = view.inventory.entries.find(({ name }) => name === skill.name);
    if (!entry || (entry.plugin && view.control.switchPlugin)) return true;
    const outcome = switchPatch(planner.context, view, entry, "unpark", this.project);
    if ("refusal" in outcome)
      planner.note(`Nothing changes for ${what} in ${view.agent.title}, because ${outcome.refusal}.`);
    return "patch" in outcome;
  }
}

/** Also takes back what projects have parked. Their `.skrt.json` files are shared with other people, and stay. */
function unparkEverything(planner: Planner, profile: string): void {
  const { user } = planner.after;
  user.clear(profile, [...PARKING_LISTS, "plugins", "shelved", "follows", "listing_tokens"]);
  if (!user.list(profile, "disabled").some(isGlob)) user.clear(profile, ["except"]);
  for (const patch of planner.recorded(profile)) {
    if (isShelf(patch)) unshelve(planner, patch);
    else if (isParking(patch) || patch.kind === "unparked" || patch.kind === "unparked-plugin") planner.remove(patch);
    if (patch.fromProjectFile && patch.project && isParking(patch) && existsSync(projectSetupPath(patch.project)))
      planner.note(
        `${shortPath(planner.host, projectSetupPath(patch.project))} stays as it is, and parks its skills again when it is next applied.`,
      );
  }
}

/** A skill comes back from the shelf for every agent that read it. */
function unshelve(planner: Planner, patch: Patch & { name: string }): void {
  for (const agent of patch.agents) planner.after.user.delete(agent, "shelved", patch.name);
  planner.remove(patch);
}

function noteStillParked(planner: Planner, views: readonly AgentView[]): void {
  const inUse = new Map(views.map(({ agent, profile }) => [agent.id, profile]));
  const profiles = planner.state.patches.filter(isParking).flatMap(({ agents }) => agents);
  const others = new Set(profiles.filter((profile) => (inUse.get(agentIdOf(profile)) ?? profile) !== profile));
  if (others.size > 0)
    planner.note(`Skills stay parked in profiles that are not in use now: ${[...others].join(", ")}.`);
}
