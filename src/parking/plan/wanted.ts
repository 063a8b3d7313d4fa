import { existsSync } from "node:fs";
import type { Entry } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { isRouterSkill } from "../../setup/parked";
import { isSwitch, type Patch, type SwitchPatch } from "../../setup/patch";
import { isGlob, projectSkillName, type Setup, type SkillList } from "../../setup/setup";
import { keyOf } from "../apply/rehearsal";
import type { Planner, Setups } from "./planner";
import type { AgentView } from "./router-skill";
import { pluginPatch, skillEntry, switchPatch } from "./switches";

/** What a set-up asks of one agent's switches, given the skills that are installed here now. */
export interface Wanted {
  /** By `keyOf`. */
  patches: Map<string, Patch>;
  /** Wishes that cannot be met, each with a reason that follows "because". */
  unmet: { name: string; reason: string }[];
}

const MODES = { parked: "park", hidden: "hide", disabled: "disable", except: "unpark" } as const;

/** Throws if one of the agent's files does not parse. */
export async function wantedSwitches(planner: Planner, view: AgentView, setups: Setups): Promise<Wanted> {
  const { context, project, files } = planner;
  const { agent, profile, inventory, control } = view;
  const { user } = setups;
  const wanted: Wanted = { patches: new Map(), unmet: [] };
  const want = (patch: Patch) => wanted.patches.has(keyOf(patch)) || wanted.patches.set(keyOf(patch), patch);
  const isInFiles = async ({ changes: [first] }: Patch) => first !== undefined && files.has(first);
  const isParked = planner.parked.in(agent.id);
  const recorded = groupBy(planner.recorded(profile).filter(isSwitch), ({ name }) => [name]);

  /** Whether the entry is off by the user's own hand. No wish but `disabled` may then touch its switch. */
  async function isUsersChoice(entry: Entry, patch: SwitchPatch): Promise<boolean> {
    if (entry.disabledBy !== "switch" || entry.shown !== "absent" || patch.kind === "disabled") return false;
    if (isParked(entry) || planner.isRequested(view, entry.name)) return false;
    const ours = recorded.get(entry.name) ?? [];
    if (!patch.fromProjectFile) {
      const fits = !entry.setting || entry.setting === patch.setting;
      return !fits && !ours.some(({ setting }) => setting === entry.setting);
    }
    if (ours.some(({ fromProjectFile }) => fromProjectFile)) return false;
    // A repository may bring both a wish and its switch, but the user's own settings may disable the skill as well.
    const own = switchPatch(context, view, entry, "disable");
    const isOffForUser = "patch" in own && keyOf(own.patch) !== keyOf({ ...patch, kind: "disabled" });
    return !(await isInFiles(patch)) || (isOffForUser && (await isInFiles(own.patch)));
  }

  async function wantSwitch(entry: Entry, list: SkillList, setup: Setup): Promise<void> {
    const named = setup.naming(setup === user ? profile : agent.id, entry)?.name;
    const outcome = switchPatch(context, view, entry, MODES[list], setup === user ? undefined : project);
    // A glob or a followed agent takes what it can, but a skill that is named must not fail in silence.
    const unmet = (reason: string) => named && wanted.unmet.push({ name: entry.name, reason });
    if ("refusal" in outcome) return void unmet(outcome.refusal);
    const { patch } = outcome;
    if (patch.byPath && entry.reason === "shadowed") return;
    if (patch.project && setup === user && (named !== projectSkillName(entry) || isForOtherProject(patch))) return;
    if (!(await isUsersChoice(entry, patch)))
      return void want({ ...patch, positionBefore: positionBefore(entry, patch) });
    if (!(await isInFiles(patch))) unmet("you have switched it off by hand");
  }

  /** The set-up does not say whose `./name` it means, so once it is applied in one project, it leaves the others alone. */
  function isForOtherProject(patch: SwitchPatch): boolean {
    const projects = (recorded.get(patch.name) ?? []).flatMap((each) =>
      each.fromProjectFile ? [] : (each.project ?? []),
    );
    if (projects.some((each) => each === patch.project) || planner.isRequested(view, patch.name)) return false;
    return projects.some((each) => existsSync(each));
  }

  function positionBefore(entry: Entry, patch: SwitchPatch): SwitchPatch["positionBefore"] {
    const position = entry.shown === "name" ? "name-only" : entry.disabledBy === "switch" ? "off" : "on";
    const earlier = recorded.get(entry.name)?.find((each) => each.project === patch.project);
    const isOurs = position === patch.position || (isParked(entry) && !patch.fromProjectFile);
    return earlier?.positionBefore ?? (isOurs ? "on" : position);
  }

  const shelved = planner.shelvedEntries(view).map(({ entry }) => entry);
  const entries = [...inventory.entries, ...shelved];
  for (const entry of entries) {
    const goesWithPlugin = entry.plugin && control.switchPlugin && !user.naming(profile, entry);
    if (isRouterSkill(entry.name) || entry.reason === "unreadable" || goesWithPlugin) continue;
    const own = user.listOf(profile, entry);
    const local = setups.project.listOf(agent.id, entry);
    const isIdle = entry.disabledBy === "author" || entry.disabledBy === "plugin" || entry.reason === "dormant";
    const takes = (list: SkillList, setup: Setup) =>
      shelved.includes(entry)
        ? list === "disabled"
        : !isIdle || setup.naming(setup === user ? profile : agent.id, entry);
    if (own && own !== "except" && takes(own, user)) await wantSwitch(entry, own, user);
    // A project can take more out of a listing, or bring back what is parked, but never what the user has disabled.
    const amends = local === "except" ? own === "parked" || own === "hidden" : own !== "disabled";
    if (local && amends && takes(local, setups.project)) await wantSwitch(entry, local, setups.project);
  }

  // The switch of a skill that is not installed here is never written, but one that came with synced settings is ours.
  const installed = new Set(entries.filter(({ scope }) => scope !== "project").map(({ name }) => name));
  for (const list of ["parked", "hidden", "disabled"] as const) {
    for (const name of user.list(profile, list).filter((name) => !installed.has(name) && !isGlob(name))) {
      const outcome = name.includes("/")
        ? undefined
        : switchPatch(context, view, skillEntry(context, view, name), MODES[list]);
      if (outcome && "patch" in outcome && (await isInFiles(outcome.patch))) want(outcome.patch);
    }
  }

  for (const plugin of control.switchPlugin ? inventory.plugins : []) {
    const isParkedForUser = user.has(profile, "plugins", plugin.id);
    const isBack = isParkedForUser && setups.project.listOf(agent.id, pluginSkill(plugin.id)) === "except";
    const isLocal = isBack || setups.project.has(agent.id, "plugins", plugin.id);
    if (!isLocal && !isParkedForUser) continue;
    const outcome = pluginPatch(context, view, plugin, isBack ? "unpark" : "park", isLocal ? project : undefined);
    if (!outcome || "refusal" in outcome) wanted.unmet.push({ name: plugin.id, reason: outcome?.refusal ?? "" });
    else if (plugin.enabled || isParkedForUser || (await isInFiles(outcome.patch))) want(withUnlisted(outcome.patch));
  }

  /** Once a plugin is off, its entries no longer show which of them were dormant. */
  function withUnlisted(patch: Patch): Patch {
    const earlier = planner.recorded(profile).find((each) => keyOf(each) === keyOf(patch));
    return earlier && "unlisted" in earlier && "unlisted" in patch ? { ...patch, unlisted: earlier.unlisted } : patch;
  }

  const tokens = user.get(profile, "listing_tokens");
  const changes = tokens === undefined ? [] : (control.limitListing?.(context, inventory, Number(tokens)) ?? []);
  if (changes.length > 0) want({ kind: "budget", agents: [profile], changes });
  return wanted;
}

/** Whether a set-up still asks for a recorded patch, whose skill need not be installed or in sight here. */
export function isWished(planner: Planner, { agent, profile }: AgentView, setups: Setups, patch: Patch): boolean {
  const { user, project } = setups;
  if (patch.kind === "budget") return user.get(profile, "listing_tokens") !== undefined;
  if (patch.kind === "plugin" && !patch.fromProjectFile) return user.has(profile, "plugins", patch.name);
  if (!("name" in patch)) return false;
  const skill = isSwitch(patch) ? patch : pluginSkill(patch.name);
  const own = user.listOf(profile, skill);
  const isParked = (list: SkillList | undefined) => list === "parked" || list === "hidden";
  const bringsBack = patch.kind === "unparked" || patch.kind === "unparked-plugin";
  // A project's switch is stronger than the user's, so it must go when the user disables the skill, in any project.
  if (patch.fromProjectFile && (bringsBack ? !isParked(own) : own === "disabled" && patch.kind === "parked"))
    return false;
  if (patch.fromProjectFile && (patch.project !== planner.project || planner.projectError)) return true;
  const isOwnSkill = isSwitch(patch) && patch.project && !patch.fromProjectFile;
  if (isOwnSkill && user.naming(profile, skill)?.name !== projectSkillName(skill)) return false;
  const list = patch.fromProjectFile ? project.listOf(agent.id, skill) : own;
  return bringsBack ? list === "except" : patch.kind === "disabled" ? list === "disabled" : isParked(list);
}

/** Stands for any skill of a plugin. */
export function pluginSkill(plugin: string) {
  return { name: "", path: "", scope: "plugin", plugin } as const;
}
