import { agentById, chooseAgents } from "../../agents";
import type { Agent } from "../../agents/agent";
import { type AgentContext, newContext } from "../../agents/context";
import type { Refusal } from "../../agents/control";
import type { Entry, Renderer } from "../../agents/listing";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { truncatedList } from "../../base/text";
import type { Catalog } from "../../catalog/catalog";
import { SkillLookup } from "../../catalog/find-skill";
import type { Skill } from "../../catalog/skill";
import { Parked } from "../../setup/parked";
import { agentIdOf, type Patch } from "../../setup/patch";
import { projectOf, projectSetupPath, readSetup, Setup, setupPath } from "../../setup/setup";
import { readState, readUserSetup, type State } from "../../setup/state";
import { InMemoryFiles, keyOf } from "../apply/simulate";
import { adding, type Note, removing, type Step } from "./plan";
import type { AgentView } from "./view";
import { openView } from "./view";
import { wishSteps } from "./wishes";

export interface Setups {
  user: Setup;
  /** This is empty outside a project, and where its `.skrt.json` is missing or broken. */
  project: Setup;
}

/** A skill or plugin, in the user's set-up or in the project's. */
interface SkillOrPlugin {
  name: string;
  fromProjectFile?: boolean;
}

/**
 * What every kind of plan is made from, and what it has gathered so far. A command edits the set-ups in `after`, and
 * `reconcile` then gathers the steps that make the agents' files match.
 */
export class Planner {
  readonly context: AgentContext;
  readonly state: State;
  readonly skills: Skill[];
  readonly lookup: SkillLookup;
  readonly project: string | undefined;
  /** Why the project's `.skrt.json` cannot be read. That blocks only the plans that need it. */
  readonly projectError: UserError | undefined;
  readonly before: Setups;
  readonly after: Setups;
  /** What is parked before the plan. */
  readonly parked: Parked;
  /** The agents' files as they are now. Nothing is changed in it. */
  readonly files = new InMemoryFiles();
  /** Why an agent's files cannot be edited, by its id. */
  readonly failures = new Map<string, UserError>();
  /** What the plan was asked for and will not reach, although it does what it can. */
  readonly shortfalls: string[] = [];
  readonly deletes: string[] = [];
  private readonly noted = new Map<string, Note>();
  private readonly refused = new Map<string, Set<string>>();
  private readonly gathered = new Map<string, Step>();
  private readonly requested = new Set<string>();
  private readonly views = new Map<string, AgentView>();

  /** Throws if the state or the user's set-up is damaged. */
  constructor(
    readonly host: Host,
    readonly catalog: Pick<Catalog, "skills" | "inventory" | "settingsFiles">,
  ) {
    this.context = newContext(host);
    this.state = readState(this.context);
    this.skills = catalog.skills();
    this.lookup = new SkillLookup(host, this.skills);
    this.project = projectOf(this.context);
    let project: Setup | undefined;
    try {
      project = this.project ? readSetup(projectSetupPath(this.project), "project") : undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.projectError = error;
    }
    this.before = { user: readUserSetup(host, this.state).setup, project: project ?? new Setup("project") };
    this.after = { user: this.before.user.copy(), project: this.before.project.copy() };
    this.parked = new Parked(this.context, this.before.user, this.state.patches);
  }

  /** Removals come first, so that a switch that replaces another one remembers the value from before both. */
  get steps(): Step[] {
    const { before, after, project } = this;
    const steps = [...this.gathered.values()];
    return [
      ...wishSteps(setupPath(this.host), before.user, after.user),
      ...(project ? wishSteps(projectSetupPath(project), before.project, after.project, project) : []),
      ...steps.filter(({ op }) => op === "remove"),
      ...steps.filter(({ op }) => op === "add"),
    ];
  }

  get notes(): Note[] {
    return [...this.noted.values()];
  }

  add(patch: Patch): void {
    this.gathered.set(keyOf(patch), adding(patch));
  }

  remove(patch: Patch): void {
    this.gathered.set(keyOf(patch), removing(patch));
  }

  /** Removes from the files what is plainly ours, although the state does not have it. */
  removeUnrecorded(patch: Patch): void {
    this.gathered.set(`unrecorded ${keyOf(patch)}`, { ...removing(patch), unrecorded: true });
  }

  /** Returns the patches of one profile in the state. */
  recorded(profile: string): Patch[] {
    return this.state.patches.filter(({ agents }) => agents.includes(profile));
  }

  /** Returns the patches of one profile, once the steps gathered so far have run. */
  planned(profile: string): Patch[] {
    const added = [...this.gathered.values()].filter(({ op, patch }) => op === "add" && patch.agents.includes(profile));
    const untouched = this.recorded(profile).filter((patch) => !this.gathered.has(keyOf(patch)));
    return [...untouched, ...added.map(({ patch }) => patch)];
  }

  /** Marks a skill or plugin as asked for, so that its files are put right even if the set-up said so already. */
  request({ profile }: AgentView, { name, fromProjectFile = false }: SkillOrPlugin): void {
    this.requested.add(`${profile} ${name} ${fromProjectFile}`);
  }

  isRequested({ profile }: AgentView, { name, fromProjectFile = false }: SkillOrPlugin): boolean {
    return this.requested.has(`${profile} ${name} ${fromProjectFile}`);
  }

  note(text: string, more: Omit<Note, "text"> = {}): void {
    this.noted.set(text, { text, ...more });
  }

  /** Says why a skill or plugin stays as it is. Those that stay for the same reason share one note. */
  noteRefusal({ agent }: AgentView, name: string, { refusal, hint }: Refusal): void {
    const key = `${agent.title}, because ${refusal}`;
    const names = this.refused.get(key) ?? new Set();
    this.refused.set(key, names.add(name));
    this.noted.set(key, { text: `Nothing changes for ${truncatedList([...names], 20)} in ${key}.`, hint });
  }

  /** Returns the project that a command with `--project` is for. */
  requireProject(): string {
    if (this.projectError) throw this.projectError;
    if (!this.project) throw new UserError("Your home folder is not a project. Run this in a project's folder.");
    return this.project;
  }

  /** Returns undefined, and records the failure, if `work` meets a file of this agent that must be left alone. */
  async attempt<T>(agentId: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failures.set(agentId, error);
      return undefined;
    }
  }

  /** Returns the agents named, or else those found. */
  async chosen(ids: readonly string[] | undefined): Promise<AgentView[]> {
    const views = await Promise.all(chooseAgents(this.context, ids).map((agent) => this.view(agent)));
    if (views.length === 0) throw new UserError("No agent was found in your home folder. Name one with --agent.");
    return views;
  }

  /** Returns the agents named, or else those found and those that we have changed, whose folder may have gone since. */
  async known(ids: readonly string[] = []): Promise<AgentView[]> {
    const changed = ids.length > 0 ? [] : this.state.patches.flatMap(({ agents }) => agents.map(agentIdOf));
    const agents = new Set([...chooseAgents(this.context, ids), ...[...new Set(changed)].map(agentById)]);
    return Promise.all([...agents].map((agent) => this.view(agent)));
  }

  async view(agent: Agent): Promise<AgentView> {
    const view = this.views.get(agent.id) ?? (await openView(this.context, agent, this.catalog));
    this.views.set(agent.id, view);
    return view;
  }

  async renderer({ agent, inventory }: AgentView): Promise<Renderer> {
    return (await agent.listing()).renderer(this.context, inventory, {});
  }

  /** Returns how the agent listed the skills that are now on the shelf. */
  shelvedEntries({ agent, profile }: AgentView): { path: string; entry: Entry }[] {
    return this.recorded(profile).flatMap((patch) =>
      patch.kind === "shelved"
        ? patch.entries
            .filter((each) => each.agent === agent.id && each.entry.reason !== "shadowed")
            .map(({ entry }) => ({ path: this.context.reader.realPath(patch.path), entry }))
        : [],
    );
  }
}
