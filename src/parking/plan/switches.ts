import type { AgentContext } from "../../agents/context";
import type { SwitchMode } from "../../agents/control";
import type { Entry, Plugin } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { isRouterSkill } from "../../store/parked";
import type { PluginClaim, SwitchClaim, SwitchPosition } from "./plan";
import type { AgentView } from "./router-skill";

/** The claim that switches `entry`, or why there can be none, in words that follow "because". */
export function switchClaim(
  context: AgentContext,
  { agent, control }: AgentView,
  entry: Entry,
  mode: SwitchMode,
  statusBefore: SwitchPosition = entry.shown === "name" ? "name-only" : "on",
): SwitchClaim | string {
  if (isRouterSkill(entry.name)) return "the router skill is the way back to the others";
  if (!control.switchOff)
    return "that agent has no switch that skrt can edit. park --move takes the folder out instead";
  const outcome = control.switchOff(context, entry, mode);
  if ("refusal" in outcome) return outcome.refusal;
  const kind = mode === "disable" ? "disabled" : "parked";
  const { changes, status, byPath, setting } = outcome;
  const { name, realPath: path, scope } = entry;
  const [first] = changes;
  const key = `${kind} ${agent.id} ${byPath ? path : name} ${setting ?? ""} ${first && "file" in first ? first.file : ""}`;
  return { kind, key, agent: agent.id, name, path, scope, changes, status, statusBefore, byPath, setting };
}

/** Or why there can be none. Nothing for an agent that switches a plugin's skills singly. */
export function pluginClaim(
  context: AgentContext,
  view: AgentView,
  plugin: Plugin,
): { claim: PluginClaim; alsoStops: string[] } | string | undefined {
  const outcome = view.control.switchOffPlugin?.(context, plugin);
  if (!outcome || "refusal" in outcome) return outcome?.refusal;
  const { id } = plugin;
  const agent = view.agent.id;
  const unlisted = view.inventory.entries
    .filter((entry) => entry.plugin === id && entry.shown !== "full")
    .map(({ name }) => name);
  const key = `plugin ${agent} ${id} ${view.control.skillsFolder(context)}`;
  return {
    claim: { kind: "plugin", key, agent, id, unlisted, changes: outcome.changes },
    alsoStops: outcome.alsoStops,
  };
}

/**
 * Finds what a switch by name would hit along with `entry`: a project's skill beside the user's, or the reverse.
 * Some agents ignore case.
 */
export function bystanders({ inventory }: AgentView): (entry: Entry, claim: SwitchClaim) => Entry[] {
  const byName = groupBy(inventory.entries, ({ name }) => [name.toLowerCase()]);
  return ({ name, realPath, scope }, { byPath }) =>
    (byName.get(name.toLowerCase()) ?? []).filter(
      (other) => !byPath && other.realPath !== realPath && [scope, other.scope].includes("project"),
    );
}
