import { truncatedList } from "../../base/text";
import { physicalPath } from "../../edits/moves";
import { isRouterSkill } from "../../setup/parked";
import { isConnection } from "../../setup/patch";
import type { SkillList } from "../../setup/setup";
import type { Note } from "./plan";
import type { Planner } from "./planner";
import { ownRouterSkill } from "./router-skill";
import { pluginPatch } from "./switches";
import type { AgentView } from "./view";

/** A skill or plugin that is switched off as parking would do it, and that no set-up names. */
export interface Unclaimed {
  name: string;
  /** The list that would ask for it as it is. */
  list: SkillList | "plugins";
}

/**
 * Tells whether the agent has our router skill, although neither the set-up nor the state knows that it was connected.
 */
export function hasLostRecords({ context, state, before }: Planner, { control, profile }: AgentView): boolean {
  const file = ownRouterSkill(context, control);
  if (!file || before.user.all().some(({ agent }) => agent === profile)) return false;
  const recorded = state.patches.filter(isConnection).flatMap(({ changes }) => changes);
  return !recorded.some((change) => "file" in change && physicalPath(change.file) === physicalPath(file));
}

/**
 * After `~/.skrt` is lost, what we parked cannot be told from what the user disabled. Such skills stay as they are, and
 * are named until the user says which they are.
 */
export async function findUnclaimed(planner: Planner, view: AgentView): Promise<Unclaimed[]> {
  const { agent, profile, inventory } = view;
  const remembered = new Set(planner.recorded(profile).flatMap((patch) => ("names" in patch ? patch.names : [])));
  const isLost = hasLostRecords(planner, view);
  if (!isLost && remembered.size === 0) return [];
  const isParked = planner.parked.in(agent.id);
  const found = new Map<string, Unclaimed["list"]>();
  for (const entry of inventory.entries) {
    const { name, scope, disabledBy, setting, shown } = entry;
    const isParkingValue = disabledBy === "switch" && setting !== "off" && scope !== "builtin" && !isRouterSkill(name);
    if (isParkingValue && !isParked(entry) && planner.before.user.listOf(profile, entry) === undefined)
      found.set(name, setting && shown === "absent" ? "hidden" : "parked");
  }
  for (const plugin of inventory.plugins.filter(({ id }) => !planner.before.user.has(profile, "plugins", id))) {
    const outcome = plugin.enabled ? undefined : pluginPatch(planner.context, view, plugin);
    // Only parking adds the rule that lets the model read the plugin's folder.
    const rule = outcome && "patch" in outcome ? outcome.patch.changes[1] : undefined;
    if (rule && (await planner.files.has(rule))) found.set(plugin.id, "plugins");
  }
  return [...found].map(([name, list]) => ({ name, list })).filter(({ name }) => isLost || remembered.has(name));
}

/**
 * Records the unclaimed skills, so that they are still reported once the plan has made new records. Returns those that
 * the plan leaves unclaimed.
 */
export async function rememberUnclaimed(planner: Planner, view: AgentView): Promise<string[]> {
  const names = (await findUnclaimed(planner, view)).map(({ name }) => name);
  const left = names.filter((name) => !planner.isRequested(view, { name }));
  const recorded = planner.recorded(view.profile).find(({ kind }) => kind === "unclaimed");
  if (recorded && left.length === 0) planner.remove(recorded);
  if (!recorded && left.length > 0 && planner.after.user.connects(view.profile))
    planner.add({ kind: "unclaimed", agents: [view.profile], changes: [], names: left });
  return left;
}

export function unclaimedNote({ agent }: AgentView, names: readonly string[]): Note {
  return {
    text: `These are switched off in ${agent.title}, and were perhaps parked before ~/.skrt was lost: ${truncatedList(names, 20)}. Park, unpark or disable them to settle it.`,
    hint: `skrt park --adopt --agent ${agent.id} parks them all.`,
    next: { title: "Adopt them…", request: { action: "park", agents: [agent.id], adopt: true } },
  };
}
