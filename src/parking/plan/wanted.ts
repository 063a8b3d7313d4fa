import { existsSync } from "node:fs";
import type { Entry, Plugin } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { isRouterSkill } from "../../setup/parked";
import { isShelf, isSwitch, isUnparking, type Patch, type ShelfPatch, type SwitchPatch } from "../../setup/patch";
import { isGlob, parks, pluginSkill, projectSkillName, type Setup, type SkillList } from "../../setup/setup";
import { keyOf } from "../apply/simulate";
import type { Planner, Setups } from "./planner";
import { budgetPatch, pluginPatch, skillEntry, switchPatch } from "./switches";
import type { AgentView } from "./view";

/** What a set-up asks of one agent's switches, given the skills that are installed here now. */
export interface Wanted {
  /** The keys are those of `keyOf`. */
  patches: Map<string, Patch>;
  /** Wishes that cannot be met, each with a reason that follows "because". */
  unmet: { name: string; reason: string }[];
}

const MODES = { parked: "park", hidden: "hide", disabled: "disable", except: "unpark" } as const;

/** Throws if one of the agent's files does not parse. */
export async function wantedSwitches(planner: Planner, view: AgentView, setups: Setups): Promise<Wanted> {
  const { profile, inventory, control } = view;
  const wanted = new WantedSwitches(planner, view, setups);
  const shelved = planner.shelvedEntries(view);
  for (const entry of inventory.entries) await wanted.addSkill(entry);
  // A skill on the shelf needs no switch to be parked, until it comes back.
  const staying = planner
    .recorded(profile)
    .filter(isShelf)
    .filter((patch) => wishesShelved(setups.user, patch));
  const stays = new Set(staying.flatMap(({ entries }) => entries.map(({ entry }) => entry)));
  for (const { entry } of shelved)
    if (!stays.has(entry) || setups.user.listOf(profile, entry) === "disabled") await wanted.addSkill(entry);
  await wanted.addUninstalled([...inventory.entries, ...shelved.map(({ entry }) => entry)]);
  for (const plugin of control.switchPlugin ? inventory.plugins : []) await wanted.addPlugin(plugin);

  const tokens = setups.user.get(profile, "listing_tokens");
  const budget = tokens === undefined ? undefined : budgetPatch(planner.context, view, Number(tokens));
  if (budget) wanted.add(budget);
  return wanted;
}

/** Tells whether a set-up still asks for a recorded patch, whose skill need not be installed or visible from here. */
export function isWished(
  planner: Planner,
  { agent, profile }: AgentView,
  { user, project }: Setups,
  patch: Patch,
): boolean {
  if (patch.kind === "budget") return user.get(profile, "listing_tokens") !== undefined;
  if (!("name" in patch)) return false;
  const skill = isSwitch(patch) ? patch : pluginSkill(patch.name);
  const asks = (list: SkillList | undefined) =>
    isUnparking(patch) ? list === "except" : patch.kind === "disabled" ? list === "disabled" : parks(list);
  const usersList = user.listOf(profile, skill);
  if (!patch.fromProjectFile) {
    if (patch.kind === "plugin") return user.has(profile, "plugins", patch.name);
    return asks(usersList) && (!patch.project || user.listNaming(profile, skill)?.name === projectSkillName(skill));
  }
  // A project's switch is stronger than the user's, so it must go in every project once it would undo a `disable`.
  if (isUnparking(patch) ? !parks(usersList) : usersList === "disabled" && patch.kind === "parked") return false;
  const isOutOfSight = patch.project !== planner.project || planner.projectError !== undefined;
  return isOutOfSight || asks(project.listOf(agent.id, skill));
}

export function wishesShelved(setup: Setup, { agents, name }: ShelfPatch): boolean {
  return agents.some((agent) => setup.has(agent, "shelved", name));
}

class WantedSwitches implements Wanted {
  readonly patches = new Map<string, Patch>();
  readonly unmet: Wanted["unmet"] = [];
  private readonly isParked: (entry: Entry) => boolean;
  private readonly recorded: Map<string, Patch[]>;

  constructor(
    private readonly planner: Planner,
    private readonly view: AgentView,
    private readonly setups: Setups,
  ) {
    this.isParked = planner.parked.in(view.agent.id);
    this.recorded = groupBy(planner.recorded(view.profile), (patch) => ("name" in patch ? [patch.name] : []));
  }

  add(patch: Patch): void {
    if (!this.patches.has(keyOf(patch))) this.patches.set(keyOf(patch), patch);
  }

  async addSkill(entry: Entry): Promise<void> {
    if (isRouterSkill(entry.name) || entry.reason === "unreadable") return;
    const { user, project } = this.setups;
    const usersList = user.listOf(this.view.profile, entry);
    const projectsList = project.listOf(this.view.agent.id, entry);
    if (usersList && usersList !== "except") await this.addSwitch(entry, usersList, user);
    // A project can take more out of a listing, or bring back what is parked, but never what the user has disabled.
    const mayAmend = projectsList === "except" ? parks(usersList) : usersList !== "disabled";
    if (projectsList && mayAmend) await this.addSwitch(entry, projectsList, project);
  }

  /** The switch of a skill that is not installed here is never written, but one that came with synced settings is ours. */
  async addUninstalled(entries: readonly Entry[]): Promise<void> {
    const { planner, view } = this;
    const installed = new Set(entries.filter(({ scope }) => scope !== "project").map(({ name }) => name));
    for (const list of ["parked", "hidden", "disabled"] as const) {
      for (const name of this.setups.user.list(view.profile, list)) {
        if (installed.has(name) || isGlob(name) || name.includes("/")) continue;
        const outcome = switchPatch(planner.context, view, skillEntry(planner.context, view, name), MODES[list]);
        if ("patch" in outcome && (await this.isInFiles(outcome.patch))) this.add(outcome.patch);
      }
    }
  }

  async addPlugin(plugin: Plugin): Promise<void> {
    const { planner, view } = this;
    const { user, project } = this.setups;
    const isParkedForUser = user.has(view.profile, "plugins", plugin.id);
    const isExcepted = isParkedForUser && project.listOf(view.agent.id, pluginSkill(plugin.id)) === "except";
    const isForProject = isExcepted || project.has(view.agent.id, "plugins", plugin.id);
    if (!isForProject && !isParkedForUser) return;
    const folder = isForProject ? planner.project : undefined;
    const outcome = pluginPatch(planner.context, view, plugin, isExcepted ? "unpark" : "park", folder);
    if (!outcome) return;
    if ("refusal" in outcome) this.unmet.push({ name: plugin.id, reason: outcome.refusal });
    // A project must not turn a plugin that the user keeps off into a parked one, whose skills would be offered.
    else if (plugin.enabled || isParkedForUser || (await this.isInFiles(outcome.patch))) {
      // Once a plugin is off, its entries no longer show which of them were dormant.
      const [earlier] = this.recorded.get(plugin.id) ?? [];
      this.add(earlier && "unlisted" in earlier ? { ...outcome.patch, unlisted: earlier.unlisted } : outcome.patch);
    }
  }

  private async addSwitch(entry: Entry, list: SkillList, setup: Setup): Promise<void> {
    const { planner, view } = this;
    const isUsers = setup.level === "user";
    const named = setup.listNaming(isUsers ? view.profile : view.agent.id, entry)?.name;
    // A glob, a plugin or a followed agent takes what it can, but a skill that is named must not fail in silence.
    const fail = (reason: string) => void (named && this.unmet.push({ name: entry.name, reason }));
    const isUnlistedAnyway =
      entry.disabledBy === "author" || entry.disabledBy === "plugin" || entry.reason === "dormant";
    if (isUnlistedAnyway && !named) return;
    const outcome = switchPatch(planner.context, view, entry, MODES[list], isUsers ? undefined : planner.project);
    if ("refusal" in outcome) return fail(outcome.refusal);
    const { patch } = outcome;
    if (patch.byPath && entry.reason === "shadowed") return;
    if (isUsers && patch.project && (named !== projectSkillName(entry) || this.isForOtherProject(patch))) return;
    if (!(await this.isOffByHand(entry, patch)))
      this.add({ ...patch, positionBefore: this.positionBefore(entry, patch) });
    else if (!(await this.isInFiles(patch))) fail("you have switched it off by hand");
  }

  /** A skill that the user has switched off is disabled, and parking it would bring it back to the model. */
  private async isOffByHand(entry: Entry, patch: SwitchPatch): Promise<boolean> {
    const { planner, view } = this;
    if (patch.kind === "disabled" || planner.isRequested(view, patch)) return false;
    const ours = this.recordedSwitches(entry.name);
    // A project's switch may list the skill here, and so hide from the entry what the user's own switch says.
    if (entry.shown === "full" && entry.setting && !patch.project && !ours.some(({ kind }) => kind === "disabled"))
      return this.isDisabledForUser(entry);
    if (entry.disabledBy !== "switch" || entry.shown !== "absent" || this.isParked(entry)) return false;
    // A switch with only two positions cannot show who set it, and then the user's own set-up decides.
    if (!patch.fromProjectFile)
      return entry.setting !== undefined && ![patch, ...ours].some(({ setting }) => setting === entry.setting);
    if (ours.some(({ fromProjectFile }) => fromProjectFile)) return false;
    // A repository may bring both a wish and its switch, but the user's own settings may disable the skill as well.
    return !(await this.isInFiles(patch)) || this.isDisabledForUser(entry);
  }

  private async isDisabledForUser(entry: Entry): Promise<boolean> {
    const outcome = switchPatch(this.planner.context, this.view, entry, "disable");
    return "patch" in outcome && !outcome.patch.project && this.isInFiles(outcome.patch);
  }

  /** The set-up does not say whose `./name` it means, so once it is applied in one project, it leaves the others alone. */
  private isForOtherProject(patch: SwitchPatch): boolean {
    const projects = this.recordedSwitches(patch.name).flatMap((each) =>
      each.fromProjectFile ? [] : (each.project ?? []),
    );
    if (projects.some((each) => each === patch.project) || this.planner.isRequested(this.view, patch)) return false;
    return projects.some((each) => existsSync(each));
  }

  private positionBefore(entry: Entry, patch: SwitchPatch): SwitchPatch["positionBefore"] {
    const position = entry.shown === "name" ? "name-only" : entry.disabledBy === "switch" ? "off" : "on";
    const earlier = this.recordedSwitches(entry.name).find(({ project }) => project === patch.project);
    const isOurs = position === patch.position || (this.isParked(entry) && !patch.fromProjectFile);
    return earlier?.positionBefore ?? (isOurs ? "on" : position);
  }

  private recordedSwitches(name: string): SwitchPatch[] {
    return (this.recorded.get(name) ?? []).filter(isSwitch);
  }

  private async isInFiles({ changes: [first] }: Patch): Promise<boolean> {
    return first !== undefined && this.planner.files.has(first);
  }
}
