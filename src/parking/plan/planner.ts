import { chooseAgents } from "../../agents";
import type { Agent } from "../../agents/agent";
import type { AgentContext } from "../../agents/context";
import type { Entry, Renderer } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { Reader } from "../../cache/reader";
import type { Catalog } from "../../catalog/catalog";
import { findSkill, skillsCalled } from "../../catalog/find-skill";
import { groupNames, type Skill } from "../../catalog/skill";
import type { Config } from "../../store/config";
import { hookCommand } from "../install/hook-command";
import type { State } from "../state";
import { adding, type Claim, removing, type ShelfClaim, type Step, type SwitchClaim } from "./plan";
import { type AgentView, routerClaim } from "./router-skill";

/** What every kind of plan is made from, and the steps and notes that it has gathered so far. */
export class Planner {
  readonly context: AgentContext;
  readonly skills: Skill[];
  readonly notes = new Set<string>();
  /** By agent: why its files cannot be edited. */
  readonly failures = new Map<string, UserError>();
  private readonly gathered = new Map<string, Step>();
  private readonly views = new Map<string, AgentView>();
  private readonly entriesByFile = new Map<string, Map<string, Entry[]>>();
  private readonly skillsByWord: Map<string, Skill[]>;
  private readonly switches: Map<string, SwitchClaim[]>;
  private readonly shelf: Map<string, ShelfClaim[]>;

  constructor(
    readonly host: Host,
    readonly config: Config,
    private readonly catalog: Catalog,
    readonly state: State,
  ) {
    this.context = { host, reader: new Reader(host.env) };
    this.skills = catalog.skills();
    this.skillsByWord = groupBy(this.skills, (skill) => groupNames([skill]).map((name) => name.toLowerCase()));
    const switches = state.claims.filter((claim) => "status" in claim);
    this.switches = groupBy(switches, ({ agent, byPath, path, name }) => [`${agent} ${byPath ? path : name}`]);
    const shelved = state.claims.filter((claim) => "entries" in claim);
    this.shelf = groupBy(shelved, ({ kind, path }) => (kind === "shelved" ? [this.context.reader.realPath(path)] : []));
  }

  get steps(): Step[] {
    return [...this.gathered.values()];
  }

  add(claim: Claim): void {
    this.gathered.set(claim.key, adding(claim));
  }

  remove(claim: Claim): void {
    this.gathered.set(claim.key, removing(claim));
  }

  /** Gives nothing, and records the failure, if `work` meets a file of this agent that must be left alone. */
  async attempt<T>(agent: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failures.set(agent, error);
      return undefined;
    }
  }

  /** The agents named, or else those found. */
  async chosen(ids: readonly string[] | undefined): Promise<AgentView[]> {
    const agents = chooseAgents(this.context, ids);
    if (agents.length === 0) throw new UserError("No agent was found in your home folder. Name one with --agent.");
    return Promise.all(agents.map((agent) => this.view(agent)));
  }

  async view(agent: Agent): Promise<AgentView> {
    const view = this.views.get(agent.id) ?? {
      agent,
      control: await agent.control(),
      inventory: await this.catalog.inventory(agent.id),
    };
    this.views.set(agent.id, view);
    return view;
  }

  async renderer({ agent, inventory }: AgentView): Promise<Renderer> {
    return (await agent.listing()).renderer(this.context, inventory, {});
  }

  /** Gives the agent the hook and the router skill, or whichever of them it has lost. */
  connect(view: AgentView): void {
    for (const claim of this.connection(view)) this.add(claim);
  }

  /** Removes the hook and the router skill from an agent that our record does not know. */
  disconnectUnrecorded(view: AgentView): void {
    for (const claim of this.connection(view).reverse())
      this.gathered.set(claim.key, { ...removing(claim), unrecorded: true });
  }

  /** Our claims on the switch of this entry, whether or not they still stand. */
  claimsOn(agent: string, entry: Entry): SwitchClaim[] {
    return [entry.realPath, entry.name].flatMap((target) => this.switches.get(`${agent} ${target}`) ?? []);
  }

  /** The skill that a NAME means, with its byte-equal copies. Skills that only other agents load do not compete. */
  resolve(typed: string, views: readonly AgentView[]): Skill[] {
    // The editor names thousands at once, so the search starts among those that share a word with the NAME.
    const words = [typed, ...typed.split(/[:\\/]/).slice(-3)].map((word) => word.toLowerCase());
    const likely = new Set(words.flatMap((word) => this.skillsByWord.get(word) ?? []));
    let called = skillsCalled(this.host, [...likely], typed);
    if (called.length === 0) called = skillsCalled(this.host, this.skills, typed);
    if (called.length === 0) {
      const listedAs = views.flatMap(({ inventory }) => inventory.entries.filter(({ name }) => name === typed));
      const listed = this.skills.filter(({ realPath }) => listedAs.some((entry) => entry.realPath === realPath));
      if (listed.length > 0) return listed;
    }
    const loaded = called.filter(({ agents }) => views.some(({ agent }) => agents.includes(agent.id)));
    const fitting = loaded.length > 0 ? loaded : called;
    findSkill(this.host, fitting, typed);
    return fitting;
  }

  /** All of an agent's entries for one file. */
  entriesAt({ agent, inventory }: AgentView, realPath: string): Entry[] {
    const byFile = this.entriesByFile.get(agent.id) ?? groupBy(inventory.entries, (entry) => [entry.realPath]);
    this.entriesByFile.set(agent.id, byFile);
    return byFile.get(realPath) ?? [];
  }

  /** How the agent listed those of these skills that are now on the shelf. */
  shelvedEntriesOf({ agent }: AgentView, skills: readonly Skill[]): Entry[] {
    const claims = skills.flatMap(({ realPath }) => this.shelf.get(realPath) ?? []);
    return claims.flatMap(({ entries }) =>
      entries.flatMap((each) => (each.agent === agent.id && each.entry.reason !== "shadowed" ? each.entry : [])),
    );
  }

  /** The entries that stand for these skills. A second link to a file is shadowed, and is left out. */
  entriesOf(view: AgentView, skills: readonly Skill[]): Entry[] {
    const entries = skills.flatMap(({ realPath }) => this.entriesAt(view, realPath));
    const loaded = entries.filter(({ reason }) => reason !== "shadowed");
    return loaded.length > 0 ? loaded : entries.slice(0, 1);
  }

  private connection(view: AgentView): Claim[] {
    const agent = view.agent.id;
    const changes = view.control.installHook(this.context, hookCommand(this.host, agent));
    const key = `hook ${agent} ${view.control.skillsFolder(this.context)}`;
    return [routerClaim(this.context, view), { kind: "hook", key, agent, changes }];
  }
}
