import { isAbsolute, join } from "node:path";
import type { AgentContext } from "../../agents/context";
import type { Refusal, SwitchMode } from "../../agents/control";
import type { Entry, Plugin } from "../../agents/listing";
import { FULL } from "../../agents/visibility";
import { groupBy } from "../../base/collections";
import { isInside } from "../../base/host";
import { isRouterSkill } from "../../setup/parked";
import type { Patch, PluginPatch, SwitchPatch } from "../../setup/patch";
import { projectOf } from "../../setup/setup";
import { foldersUpward, SKILL_FILE } from "../../skills/walk";
import type { AgentView } from "./view";

const KINDS = { park: "parked", hide: "parked", disable: "disabled", unpark: "unparked" } as const;

/** Returns the patch that sets an entry's switch, or the reason that it has none. `project` is for `.skrt.json`. */
export function switchPatch(
  context: AgentContext,
  { profile, control }: AgentView,
  entry: Entry,
  mode: SwitchMode,
  project?: string,
): { patch: SwitchPatch; overruled?: string } | Refusal {
  if (isRouterSkill(entry.name)) return { refusal: "the agent needs the router skill to find the others" };
  if (!control.switchSkill)
    return {
      refusal: "that agent has no switch that skrt can edit",
      hint: "Once it is connected, the hook offers it whatever its budget cuts. park --move takes the folder out instead.",
    };
  const outcome = control.switchSkill(context, entry, mode, project);
  if ("refusal" in outcome) return outcome;
  const { changes, position, byPath, setting, overruled } = outcome;
  const { name, realPath: path, scope, plugin } = entry;
  const isProjectSkill = scope === "project" && byPath;
  const patch: SwitchPatch = {
    kind: KINDS[mode],
    agents: [profile],
    name,
    path,
    scope,
    plugin,
    positionBefore: "on",
    project: project ?? (isProjectSkill ? (projectOf(context) ?? context.host.cwd) : undefined),
    fromProjectFile: project ? true : undefined,
    changes,
    position,
    byPath,
    setting,
  };
  return { patch, overruled };
}

/** Returns the patch that switches a whole plugin, or undefined for an agent that switches a plugin's skills singly. */
export function pluginPatch(
  context: AgentContext,
  { agent, profile, control, inventory }: AgentView,
  plugin: Plugin,
  mode: "park" | "unpark" = "park",
  project?: string,
): { patch: PluginPatch; alsoStops: string[] } | Refusal | undefined {
  const outcome = control.switchPlugin?.(context, plugin, mode, project);
  if (!outcome || "refusal" in outcome) return outcome;
  const { changes, alsoStops } = outcome;
  const unlisted = inventory.entries
    .filter((entry) => entry.plugin === plugin.id && entry.shown !== "full" && entry.disabledBy !== "plugin")
    .map(({ name }) => name);
  // A plugin that a project's own settings enable can be switched off only in that project.
  const isUsersFile = changes
    .slice(0, 1)
    .every((each) => "file" in each && isInside(agent.homeFolder(context), each.file));
  const patch: PluginPatch = {
    ...{ kind: mode === "park" ? "plugin" : "unparked-plugin", agents: [profile], name: plugin.id, unlisted, changes },
    project: project ?? (isUsersFile ? undefined : projectOf(context)),
    fromProjectFile: project ? true : undefined,
  };
  return { patch, alsoStops };
}

/**
 * Finds what a switch by name would hit along with `entry`: a project's skill beside the user's, or the reverse.
 * Some agents ignore case.
 */
export function collateralFinder({ inventory }: AgentView): (entry: Entry, patch: SwitchPatch) => Entry[] {
  const byName = groupBy(inventory.entries, ({ name }) => [name.toLowerCase()]);
  return ({ name, realPath, scope }, { byPath, fromProjectFile }) =>
    (byName.get(name.toLowerCase()) ?? []).filter(
      (other) => !byPath && !fromProjectFile && other.realPath !== realPath && [scope, other.scope].includes("project"),
    );
}

/**
 * Finds the `SKILL.md` in one of `projects` that a switch by name would hit along with an entry. It goes by folder
 * names in any agent's skills folder, which spares a full scan of each project and errs on the safe side.
 */
export function namesakesIn(
  { host, reader }: AgentContext,
  projects: readonly string[],
): (entry: Entry, patch: SwitchPatch) => string | undefined {
  const folders = projects.flatMap((project) => {
    if (!isAbsolute(project) || !reader.exists(project)) return [];
    const { folders, inRepository } = foldersUpward(reader, project);
    return (inRepository ? folders : [project]).filter((folder) => folder !== host.home);
  });
  const roots = [...new Set(folders)].flatMap((folder) =>
    reader.list(folder).flatMap(({ name }) => (name.startsWith(".") ? join(folder, name, "skills") : [])),
  );
  const skills = roots.flatMap((root) => reader.list(root).map(({ name }) => ({ root, name })));
  const byName = groupBy(skills, ({ name }) => [name.toLowerCase()]);
  return (entry, { byPath, fromProjectFile }) =>
    byName
      .get(entry.name.toLowerCase())
      ?.map(({ root, name }) => join(root, name, SKILL_FILE))
      .find((path) => !byPath && !fromProjectFile && reader.exists(path) && reader.realPath(path) !== entry.realPath);
}

/** Makes a stand-in entry for a skill of the user's that is not installed. */
export function skillEntry(context: AgentContext, { control }: AgentView, name: string): Entry {
  const path = join(control.skillsFolder(context), name, SKILL_FILE);
  return { ...FULL, name, description: "", kind: "skill", scope: "user", path, realPath: path };
}

/**
 * Returns the agent's own setting that keeps its listing within this many tokens, if it has one that would hold here.
 */
export function budgetPatch(context: AgentContext, { profile, control }: AgentView, tokens: number): Patch | undefined {
  const change = control.limitListing?.(context, tokens);
  return change && { kind: "budget", agents: [profile], changes: [change] };
}
