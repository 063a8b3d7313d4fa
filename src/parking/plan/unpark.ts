import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { matchesWildcard } from "../../agents/common/wildcard";
import type { Entry } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath, shortPath } from "../../base/host";
import { truncatedList } from "../../base/text";
import type { Skill } from "../../catalog/skill";
import {
  agentIdOf,
  isConnection,
  isParking,
  isShelf,
  isSwitch,
  isUnparking,
  type Patch,
  type ShelfPatch,
} from "../../setup/patch";
import {
  isGlob,
  type NamedSkill,
  parks,
  pluginSkill,
  projectSetupPath,
  projectSkillName,
  type Setup,
  type SkillList,
} from "../../setup/setup";
import { isPluginCalled, NameResolver } from "./names";
import type { RequestTo } from "./plan";
import type { Planner } from "./planner";
import { disconnect } from "./reconcile";
import { switchPatch } from "./switches";
import { findUnclaimed } from "./unclaimed";
import type { AgentView } from "./view";

const PARKED: readonly SkillList[] = ["parked", "hidden"];
const DISABLED: readonly SkillList[] = ["disabled"];

/** Takes out of the set-up what `unpark` names. */
export async function wishToUnpark(planner: Planner, request: RequestTo<"unpark">): Promise<void> {
  const { names = [], plugins = [], all, inProject } = request;
  if (names.length === 0 && plugins.length === 0 && !all)
    throw new UserError("Say what to unpark: names, --plugin ID or --all.");
  const project = inProject ? planner.requireProject() : undefined;
  const views = await planner.known(request.agents);
  const resolver = new NameResolver(planner, views);
  const unparkers = views.map((view) => new Unparker(planner, view, resolver, project));
  // The agent stays connected, even if only the skills that now come back said so.
  for (const { profile } of project ? [] : views)
    if (planner.recorded(profile).some(isConnection)) planner.after.user.add(profile, "connected", true);
  if (all && project) for (const unparker of unparkers) unparker.allInProject();
  if (all && !project) unparkAll(planner, views);
  if (all) return;

  const inAnyAgent = (unpark: (unparker: Unparker) => boolean) => unparkers.map(unpark).includes(true);
  const noteUnchanged = (typed: string, skills: readonly Skill[]) => {
    const isLocal = (view: AgentView) =>
      resolver.entries(view, skills).some((entry) => planner.before.project.listOf(view.agent.id, entry));
    if (project || !views.some(isLocal)) planner.note(`Nothing changes for ${typed}, because skrt has not parked it.`);
    else
      planner.note(`Nothing changes for ${typed}, because only this project's set-up names it.`, {
        hint: "Add --project.",
      });
  };
  for (const unparker of project ? [] : unparkers) await unparker.countUnclaimedAsParked(names, plugins);
  for (const typed of names) {
    let skills: Skill[] = [];
    let unknownName: unknown;
    try {
      skills = resolver.skills(typed);
    } catch (error) {
      // The set-up may still name a skill that has been deleted, or that is not installed here.
      unknownName = error;
    }
    // Where it is parked nowhere, a named skill comes back from our own `disable`.
    if ([PARKED, DISABLED].some((lists) => inAnyAgent((unparker) => unparker.skill(typed, skills, lists)))) continue;
    if (unknownName) throw unknownName;
    noteUnchanged(typed, skills);
  }
  for (const typed of plugins) if (!inAnyAgent((unparker) => unparker.plugins(typed))) noteUnchanged(typed, []);
}

/** An agent's parked skills come back in the same plan, because nothing could load them once it is disconnected. */
export async function wishToDisconnect(planner: Planner, ids: string[] = []): Promise<void> {
  const { user } = planner.after;
  const views = await planner.known(ids);
  // With no agent named, this is how skrt is uninstalled, so it reaches the profiles that are not in use too.
  const others = ids.length > 0 ? [] : planner.state.patches.flatMap(({ agents }) => agents);
  for (const profile of new Set([...views.map((view) => view.profile), ...others])) {
    unparkProfile(planner, profile);
    user.clear(profile, ["connected"]);
    for (const patch of planner.recorded(profile))
      if (isConnection(patch) || patch.kind === "unclaimed") planner.remove(patch);
  }
  for (const view of views) {
    disconnect(planner, view);
    const disabled = planner.planned(view.profile).flatMap((patch) => (patch.kind === "disabled" ? patch.name : []));
    const unclaimed = (await planner.attempt(view.agent.id, () => findUnclaimed(planner, view))) ?? [];
    if (disabled.length > 0)
      planner.note(`These stay disabled in ${view.agent.title}: ${truncatedList(disabled)}.`, {
        hint: "skrt unpark NAME enables one.",
      });
    if (unclaimed.length > 0)
      planner.note(
        `No set-up names these, so they stay switched off in ${view.agent.title}: ${truncatedList(unclaimed.map(({ name }) => name))}.`,
      );
  }
}

/** Takes one agent's wishes out of the user's set-up or the project's. Its methods return whether there were any. */
class Unparker {
  private readonly setup: Setup;
  private readonly key: string;
  /** The recorded patches, by each name and path by which a user may mean them. */
  private readonly recorded: Map<string, Patch[]>;

  constructor(
    private readonly planner: Planner,
    private readonly view: AgentView,
    private readonly resolver: NameResolver,
    private readonly project: string | undefined,
  ) {
    this.setup = project ? planner.after.project : planner.after.user;
    this.key = project ? view.agent.id : view.profile;
    const isFromThisSetup = (patch: Patch) => (patch.fromProjectFile ? patch.project === project : !project);
    this.recorded = groupBy(planner.recorded(view.profile).filter(isFromThisSetup), (patch) => {
      if (!("path" in patch)) return "name" in patch ? [patch.name] : [];
      const places = [patch, ...(isShelf(patch) ? patch.entries.map(({ entry }) => entry) : [])];
      const spellings = places.flatMap(({ name, path }) => [name, path, dirname(path)]);
      return [...new Set([...spellings, planner.context.reader.realPath(patch.path)])];
    });
  }

  allInProject(): void {
    this.setup.clear(this.key, [...PARKED, "plugins"]);
    const parked = this.view.inventory.entries.filter((entry) => this.isParkedForUser(entry));
    if (parked.filter((entry) => this.canListInProject(entry)).length > 0) this.setup.add(this.key, "except", "*");
  }

  /** An unclaimed skill that the user names is treated as if the set-up had parked it, so that it is switched on again. */
  async countUnclaimedAsParked(names: readonly string[], plugins: readonly string[]): Promise<void> {
    const { planner, view } = this;
    const unclaimed = await planner.attempt(view.agent.id, () => findUnclaimed(planner, view));
    const namedByUser = names.flatMap((typed) => [
      typed,
      ...this.resolver.entriesAt(view, typed).map(({ name }) => name),
    ]);
    for (const { name, list } of unclaimed ?? []) {
      const isNamed =
        list === "plugins"
          ? plugins.some((typed) => isPluginCalled(name, typed))
          : namedByUser.some((typed) => matchesWildcard(typed, name));
      if (!isNamed) continue;
      for (const { user } of [planner.before, planner.after]) user.add(view.profile, list, name);
      this.request(name);
    }
  }

  /** Takes a NAME off these lists. It may mean installed skills, recorded ones, or only a line of the set-up. */
  skill(typed: string, skills: readonly Skill[], lists: readonly SkillList[]): boolean {
    const entries = this.resolver.entries(this.view, skills);
    const spellings = [typed, expandPath(this.planner.host, typed), ...skills.map(({ realPath }) => realPath)];
    const patches = [...new Set(spellings.flatMap((spelling) => this.recorded.get(spelling) ?? []))].filter((patch) =>
      lists === PARKED ? isParking(patch) : patch.kind === "disabled",
    );
    const results = [patches.length > 0, this.deleteLines(typed, lists)];
    const shelved = patches
      .filter(isShelf)
      .flatMap((patch) => patch.entries.filter(({ agent }) => agent === this.view.agent.id));
    for (const skill of [...entries, ...patches.filter(isSwitch), ...shelved.map(({ entry }) => entry)])
      results.push(this.takeOff(skill, lists));
    if (lists !== PARKED) return results.includes(true);
    for (const patch of patches.filter(isShelf)) unshelve(this.planner, patch);
    for (const name of [typed, ...skills.map((skill) => skill.name)])
      results.push(this.setup.delete(this.key, "shelved", name));
    for (const { plugin } of this.view.control.switchPlugin ? entries : []) results.push(this.pluginOfSkill(plugin));
    return results.includes(true);
  }

  plugins(typed: string): boolean {
    const ids = new Set([...this.view.inventory.plugins.map(({ id }) => id), ...this.setup.list(this.key, "plugins")]);
    return [...ids].filter((id) => isPluginCalled(id, typed) && this.plugin(id)).length > 0;
  }

  private plugin(id: string): boolean {
    const { view, setup, key } = this;
    const own = view.inventory.entries.filter(({ plugin }) => plugin === id);
    const results = [setup.delete(key, "plugins", id), this.recorded.has(id)];
    if (this.project && this.isParkedForUser(pluginSkill(id)) && own.every((entry) => this.canListInProject(entry))) {
      setup.add(key, "except", id);
      results.push(true);
    }
    for (const entry of own) results.push(this.takeOff(entry, PARKED));
    this.request(id);
    return results.includes(true);
  }

  /** A skill that was parked by switching its plugin off can only come back with the plugin. */
  private pluginOfSkill(id: string | undefined): boolean {
    const { planner, view } = this;
    if (!id || !(planner.before.user.has(view.profile, "plugins", id) || this.setup.has(this.key, "plugins", id)))
      return false;
    planner.note(`${view.agent.title} cannot switch a plugin's skills singly, so all of ${id} comes back.`);
    return planner.isRequested(view, { name: id, fromProjectFile: this.project !== undefined }) || this.plugin(id);
  }

  /** Deletes the lines that spell this name or match this glob, and the exceptions that only those lines needed. */
  private deleteLines(typed: string, lists: readonly SkillList[]): boolean {
    const { setup, key } = this;
    const matching = (list: SkillList) =>
      isGlob(typed) ? setup.list(key, list).filter((name) => matchesWildcard(typed, name)) : [typed];
    const deleted = lists.flatMap((list) => matching(list).filter((name) => setup.delete(key, list, name)));
    for (const name of deleted.some(isGlob) && !this.project ? matching("except") : []) {
      setup.delete(key, "except", name);
      if (setup.listOf(key, { name, path: "", scope: "user" })) setup.add(key, "except", name);
    }
    return deleted.length > 0;
  }

  /** Takes a skill's name off these lists. If a glob, a plugin or a followed agent still covers it, it is excepted. */
  private takeOff(skill: NamedSkill, lists: readonly SkillList[]): boolean {
    const { setup, key } = this;
    if (skill.plugin && this.view.control.switchPlugin) return false;
    const isListed = () => lists.some((list) => list === setup.listOf(key, skill));
    const wasListed = isListed();
    const named = setup.listNaming(key, skill);
    if (named?.name === projectSkillName(skill) && wasListed && this.unparkInThisProjectOnly(skill)) return true;
    if (named && wasListed) setup.delete(key, named.list, named.name);
    const needsException = this.project !== undefined && lists === PARKED && this.isParkedForUser(skill);
    if (isListed() || (needsException && this.canListInProject(skill))) setup.add(key, "except", skill.name);
    // Its switch may be left from a line that was deleted by hand.
    if (wasListed || this.recorded.has(skill.name)) this.request(skill.name);
    return wasListed || needsException;
  }

  /** One `./name` in the set-up may stand for skills of several projects, and those of the others stay parked. */
  private unparkInThisProjectOnly({ name }: NamedSkill): boolean {
    const patches = (this.recorded.get(name) ?? []).filter(({ project }) => project && existsSync(project));
    const here = patches.filter(({ project }) => project === this.planner.project);
    if (here.length === 0 || here.length === patches.length) return false;
    for (const patch of here) this.planner.remove(patch);
    return true;
  }

  private isParkedForUser(skill: NamedSkill): boolean {
    return parks(this.planner.after.user.listOf(this.view.profile, skill));
  }

  /** Tells whether the agent can list in one project what the user's settings switch off. If not, a note says so. */
  private canListInProject(skill: NamedSkill | Entry): boolean {
    const { planner, view } = this;
    if (!("realPath" in skill) || (skill.plugin && view.control.switchPlugin)) return "realPath" in skill;
    const outcome = switchPatch(planner.context, view, skill, "unpark", this.project);
    if ("refusal" in outcome) planner.noteRefusal(view, skill.name, outcome);
    return "patch" in outcome;
  }

  private request(name: string): void {
    this.planner.request(this.view, { name, fromProjectFile: this.project !== undefined });
  }
}

function unparkAll(planner: Planner, views: readonly AgentView[]): void {
  for (const { profile } of views) unparkProfile(planner, profile);
  const inUse = new Map(views.map(({ agent, profile }) => [agent.id, profile]));
  const profiles = planner.state.patches.filter(isParking).flatMap(({ agents }) => agents);
  const others = new Set(profiles.filter((profile) => (inUse.get(agentIdOf(profile)) ?? profile) !== profile));
  if (others.size > 0)
    planner.note(`Skills stay parked in profiles that are not in use now: ${[...others].join(", ")}.`);
}

/** Also takes back what projects have parked. Their `.skrt.json` files are shared with other people, and stay. */
function unparkProfile(planner: Planner, profile: string): void {
  const { user } = planner.after;
  user.clear(profile, [...PARKED, "plugins", "shelved", "follows", "listing_tokens"]);
  if (!user.list(profile, "disabled").some(isGlob)) user.clear(profile, ["except"]);
  for (const patch of planner.recorded(profile).filter((each) => isParking(each) || isUnparking(each))) {
    if (isShelf(patch)) unshelve(planner, patch);
    else planner.remove(patch);
    if (!patch.project) continue;
    const [folder, file] = [patch.project, projectSetupPath(patch.project)].map((path) =>
      shortPath(planner.host, path),
    );
    if (!existsSync(patch.project))
      planner.note(
        `The project ${folder} has gone. If it has only moved, its switches stay unless you do this from there.`,
      );
    else if (patch.fromProjectFile)
      planner.note(`${file} stays as it is, and takes effect again when it is next applied.`);
  }
}

/** A skill comes back from the shelf for every agent that read it. */
function unshelve(planner: Planner, patch: ShelfPatch): void {
  for (const agent of patch.agents) planner.after.user.delete(agent, "shelved", patch.name);
  planner.remove(patch);
}
