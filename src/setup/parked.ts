import { agentById } from "../agents";
import type { AgentContext } from "../agents/context";
import type { Entry } from "../agents/listing";
import { profileOf } from "../agents/profile";
import { groupBy } from "../base/collections";
import { isInside } from "../base/host";
import { agentIdOf, isParking, isShelf, isSwitch, type Patch, type SwitchPatch } from "./patch";
import { type Setup, setupPath } from "./setup";
import { backupStatePath, emptyState, readState, readUserSetup, setupOf, statePath } from "./state";

/** The folder name, and the name, of the skill that tells an agent to ask us. It is never parked or ranked. */
export const ROUTER_SKILL = "skill-router";
/** Ours takes this name where the user has a `skill-router` of their own. */
export const SECOND_ROUTER_SKILL = "skill-router-skrt";

export function isRouterSkill(name: string): boolean {
  return name === ROUTER_SKILL || name === SECOND_ROUTER_SKILL;
}

/** A skill that has left its agents' folders: for the shelf, or for the store of the program that manages it. */
export interface MovedSkill {
  /** Where its `SKILL.md` is now. */
  path: string;
  isOnShelf: boolean;
  /** The ids of the agents that used to read it, and of those in which it is disabled. */
  agents: string[];
  disabledIn: string[];
}

/**
 * What is parked, as seen from one working folder. An agent's own files cannot tell a parked skill from a disabled one.
 * A project's `.skrt.json` counts only once a plan has applied it, so that a repository cannot bring back a skill that
 * the user disabled.
 */
export class Parked {
  constructor(
    private readonly context: AgentContext,
    private readonly setup: Setup,
    private readonly patches: readonly Patch[],
  ) {}

  /** Tells whether anything at all is parked in the agent, in any project. */
  any(agentId: string): boolean {
    if (agentById(agentId).obeys?.some((id) => this.any(id))) return true;
    const profile = profileOf(this.context, agentById(agentId));
    const isWished = this.setup.all().some(({ agent, key }) => agent === profile && key !== "connected");
    return isWished || this.patches.some((patch) => patch.agents.includes(profile) && isParking(patch));
  }

  /** Tells whether an entry is parked. One that the user has switched further off by hand is disabled. */
  in(agentId: string): (entry: Entry) => boolean {
    const tests = [agentId, ...(agentById(agentId).obeys ?? [])].map((id) => this.byOwnSwitch(id));
    return (entry) => tests.some((isParked) => isParked(entry));
  }

  /** Tells whether the entry belongs to a parked plugin, and was not listed even while that was on. */
  wasUnlisted({ plugin, name }: Entry): boolean {
    return this.patches.some(
      (patch) => patch.kind === "plugin" && patch.name === plugin && patch.unlisted.includes(name),
    );
  }

  moved(): MovedSkill[] {
    const isInUse = (profile: string) => profile === profileOf(this.context, agentById(agentIdOf(profile)));
    // No agent reads the shelf, so only the set-up shows that a skill was disabled while it lay there.
    return this.patches.filter(isShelf).map(({ kind, path, agents, disabledIn, entries }) => {
      const disabled = entries.filter(({ agent, entry }) =>
        agents.some((profile) => agentIdOf(profile) === agent && this.setup.listOf(profile, entry) === "disabled"),
      );
      return {
        path,
        isOnShelf: kind === "shelved",
        agents: agents.filter(isInUse).map(agentIdOf),
        disabledIn: [...new Set([...disabledIn, ...disabled.map(({ agent }) => agent)])],
      };
    });
  }

  /** Returns the real paths of the skills that were parked or left to their manager, in any agent and project. */
  paths(): string[] {
    return this.patches.flatMap((patch) => (patch.kind === "parked" || patch.kind === "managed" ? patch.path : []));
  }

  hookFiles(): string[] {
    const changes = this.patches.flatMap(({ kind, changes }) => (kind === "hook" ? changes : []));
    return changes.flatMap((change) => ("file" in change ? change.file : []));
  }

  private byOwnSwitch(agentId: string): (entry: Entry) => boolean {
    const { profile, patches } = this.of(agentId);
    const { switchesByPath, switchesWholePlugins } = agentById(agentId);
    const switches = groupBy(patches.filter(isSwitch), ({ byPath, path, name }) => [byPath ? path : name]);
    const plugins = new Set(patches.flatMap((patch) => (patch.kind === "plugin" ? patch.name : [])));
    return (entry) => {
      const { disabledBy, plugin = "", setting } = entry;
      if (disabledBy === "plugin")
        return plugins.has(plugin) || (switchesWholePlugins === true && this.setup.has(profile, "plugins", plugin));
      if (disabledBy !== "switch") return false;
      const applied = [entry.realPath, entry.name].flatMap((target) => switches.get(target) ?? []);
      const parksIt = (patch: SwitchPatch) => patch.kind === "parked" && (!setting || patch.setting === setting);
      const inProject = applied.find(({ fromProjectFile }) => fromProjectFile);
      if (inProject) return parksIt(inProject);
      // A switch by path on the user's skill does not affect a project's skill of that name.
      const isOutOfReach =
        switchesByPath && entry.scope === "project" && this.setup.listNaming(profile, entry)?.name === entry.name;
      const list = isOutOfReach ? undefined : this.setup.listOf(profile, entry);
      if (list === "disabled") return false;
      const isWished = list === "hidden" || (list === "parked" && (!setting || entry.shown === "name"));
      return (isWished && setting !== "off") || applied.some(parksIt);
    };
  }

  private of(agentId: string): { profile: string; patches: Patch[] } {
    const profile = profileOf(this.context, agentById(agentId));
    const { cwd } = this.context.host;
    const holdsHere = ({ agents, project = cwd }: Patch) => agents.includes(profile) && isInside(project, cwd);
    return { profile, patches: this.patches.filter(holdsHere) };
  }
}

/**
 * This never throws, so that parked skills can always be routed. A damaged state gives way to its backup, and a damaged
 * set-up to what was last applied. Plans and `status` report the damage.
 */
export function readParked(context: AgentContext): Parked {
  const { host, reader } = context;
  for (const path of parkingFiles(context)) reader.stat(path);
  const state =
    unlessDamaged(() => readState(context)) ??
    unlessDamaged(() => readState(context, backupStatePath(host))) ??
    emptyState();
  const setup = unlessDamaged(() => readUserSetup(host, state).setup) ?? setupOf(state.patches);
  return new Parked(context, setup, state.patches);
}

/** What is parked changes only when one of these does. */
export function parkingFiles({ host }: Pick<AgentContext, "host">): string[] {
  return [setupPath(host), statePath(host)];
}

function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
