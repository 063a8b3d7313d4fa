import { basename, relative } from "node:path";
import { agentById } from "../../agents";
import { matchesWildcard } from "../../agents/common/wildcard";
import type { Refusal } from "../../agents/control";
import type { Entry } from "../../agents/listing";
import { profileOf } from "../../agents/profile";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { isInside, shortPath } from "../../base/host";
import { count, formatNumber, truncatedList } from "../../base/text";
import type { SwitchPatch } from "../../setup/patch";
import { isGlob, nameWithFolder, parks, projectSkillName, SKILL_LISTS, type SkillList } from "../../setup/setup";
import { readConfig } from "../../store/config";
import { readUsage } from "../../usage/usage";
import { fitListing } from "./fit";
import { planMove } from "./move";
import { isPluginCalled, NameResolver } from "./names";
import { findParkable, lastUseOf, type Parkable } from "./parkable";
import type { RequestTo } from "./plan";
import type { Planner } from "./planner";
import { routerIsOff } from "./router-skill";
import { collateralFinder, namesakesIn, pluginPatch, switchPatch } from "./switches";
import { ParkingTrial } from "./trial";
import { findUnclaimed, type Unclaimed } from "./unclaimed";
import { DEFAULT_UNUSED_DAYS, pickUnused, shortHistory } from "./unused";
import type { AgentView } from "./view";

type Mode = "park" | "hide" | "disable";

const GAPS_SHOWN = 3;

/** Adds to the set-up what `park` or `disable` asks for. */
export async function wishToPark(planner: Planner, request: RequestTo<"park" | "disable">): Promise<void> {
  const { names = [], inProject } = request;
  const { plugins = [], unusedDays, fit, follow, adopt, hide, move } = request.action === "park" ? request : NO_OPTIONS;
  const takesMore = plugins.length > 0 || unusedDays !== undefined || fit || follow !== undefined || adopt;
  if (names.length === 0 && !takesMore)
    throw new UserError(
      request.action === "park"
        ? "Say what to park: names, --fit, --unused or --plugin ID."
        : "Name the skills to disable.",
    );
  if (move && (takesMore || inProject))
    throw new UserError("--move takes only the skills that you name, never --fit, --unused, --plugin or --project.");
  if (fit && (names.length + plugins.length > 0 || unusedDays !== undefined || follow || adopt))
    throw new UserError("--fit chooses what to park by itself, so it takes no other choice of skills.");
  if (inProject && (follow || adopt)) throw new UserError("--follow and --adopt do not go with --project.");
  const views = await planner.chosen(request.agents);
  const resolver = new NameResolver(planner, views);
  const named = names.map((typed) => ({ typed, skills: resolver.skills(typed) }));
  const skills = named.flatMap((each) => each.skills);
  if (move) return planMove(planner, views, skills);

  const mode = request.action === "disable" ? "disable" : hide ? "hide" : "park";
  const project = inProject ? planner.requireProject() : undefined;
  const copies = new Set(skills.map(({ realPath }) => realPath));
  const pluginIds = new Set(plugins.flatMap((typed) => pluginsCalled(views, typed)));
  const reached = new Set<string>();
  for (const view of views) {
    const unclaimed = (await planner.attempt(view.agent.id, () => findUnclaimed(planner, view))) ?? [];
    const parker = new Parker(planner, view, mode, project, unclaimed);
    const shelf = groupBy(planner.shelvedEntries(view), ({ path }) => [path]);
    const entries = named.flatMap(({ typed, skills }) => {
      const own = resolver.entries(view, skills);
      const shelved = own.length > 0 ? [] : skills.flatMap(({ realPath }) => shelf.get(realPath) ?? []);
      if (own.length + shelved.length > 0) reached.add(typed);
      if (isGlob(typed)) parker.glob(typed, own);
      if (mode === "disable") return [...own, ...shelved.map(({ entry }) => entry)];
      if (shelved.length > 0) planner.note(`Nothing changes for ${typed} where it is on the shelf already.`);
      return own;
    });
    await parker.noteOtherProjects(parker.skills(entries, copies));
    for (const id of pluginIds) parker.noteRefusal(id, parker.plugin(id));
    if (unusedDays !== undefined) await parker.unused(unusedDays);
    if (fit) await parker.fit(fit);
    if (follow !== undefined) parker.follow(follow);
    if (adopt) parker.adopt();
  }
  const titles = views.map(({ agent }) => agent.title).join(" or ");
  for (const typed of names.filter((each) => !reached.has(each)))
    planner.note(`${typed} is not among the skills that ${titles} can list, so nothing changes for it.`);
}

/**
 * Excepts the skills that the user has switched by hand from a glob, a plugin or a followed agent that would now cover
 * them. They would otherwise count as parked, and be offered.
 */
export function exceptUsersOwnSwitches(planner: Planner, view: AgentView): void {
  const { before, after } = planner;
  const isParked = planner.parked.in(view.agent.id);
  for (const entry of view.inventory.entries) {
    if (entry.disabledBy !== "switch" || isParked(entry) || planner.isRequested(view, entry)) continue;
    if (!isGlob(entry.name) && !before.user.listOf(view.profile, entry) && after.user.listOf(view.profile, entry))
      after.user.add(view.profile, "except", entry.name);
  }
}

const NO_OPTIONS: Omit<RequestTo<"park">, "action"> = {};

/** Adds one agent's wishes to the user's set-up or to the project's, and notes why it leaves a skill out. */
class Parker {
  private readonly setup;
  /** A project's set-up is shared between people, so it names agents and never their profiles. */
  private readonly key: string;
  private readonly isParked: (entry: Entry) => boolean;
  private readonly unclaimed: Map<string, Unclaimed["list"]>;

  constructor(
    private readonly planner: Planner,
    private readonly view: AgentView,
    private readonly mode: Mode,
    private readonly project: string | undefined,
    unclaimed: readonly Unclaimed[],
  ) {
    this.setup = project ? planner.after.project : planner.after.user;
    this.key = project ? view.agent.id : view.profile;
    this.isParked = planner.parked.in(view.agent.id);
    this.unclaimed = new Map(project ? [] : unclaimed.map(({ name, list }) => [name, list]));
  }

  /** `copies` are the files that the user's names stand for, shadowed ones included. Returns the new switches. */
  skills(entries: readonly Entry[], copies: ReadonlySet<string> = new Set()): Map<Entry, SwitchPatch> {
    const { planner, view, setup, key } = this;
    const alsoSwitched = collateralFinder(view);
    const byName = groupBy(view.inventory.entries, ({ name }) => [name]);
    const namedByUser = new Set(entries.map(({ realPath }) => realPath));
    const lacksRouter = routerIsOff(planner.context, view);
    const switched = new Map<Entry, SwitchPatch>();

    const wishFor = (entry: Entry): Refusal | undefined => {
      const current = planner.before[setup.level].listOf(key, entry);
      const reason = this.reasonToLeave(entry, current);
      if (reason) return { refusal: reason };
      const outcome = switchPatch(planner.context, view, entry, this.mode, this.project);
      if ("refusal" in outcome) return outcome;
      const { patch, overruled } = outcome;
      if (overruled && !this.hasProjectSwitch(entry)) return { refusal: overruled };
      if (lacksRouter && patch.kind === "parked" && patch.position === "off")
        return { refusal: "the router skill, which would find it again, is switched off there" };
      const isNamedByUser = ({ realPath, scope }: Entry) =>
        namedByUser.has(realPath) || (scope === entry.scope && copies.has(realPath));
      const bystander = current ? undefined : alsoSwitched(entry, patch).find((other) => !isNamedByUser(other));
      if (bystander) {
        if (setup.listOf(key, entry)) setup.add(key, "except", entry.name);
        const refusal = `the switch would also hit ${shortPath(planner.host, bystander.path)}`;
        return { refusal, hint: "Give both paths to switch both." };
      }
      const staysHidden = this.mode === "park" && (current === "hidden" || this.unclaimed.get(entry.name) === "hidden");
      const list = staysHidden ? "hidden" : this.listFor(patch);
      const hasNamesake = byName.get(entry.name)?.some((other) => other.scope === entry.scope && !isNamedByUser(other));
      const name = patch.byPath && hasNamesake && entry.scope !== "project" ? nameWithFolder(entry) : entry.name;
      this.put(list, entry, patch.project && !this.project ? projectSkillName(entry) : name);
      if (current === list && this.isParked(entry)) return { refusal: "it is parked already" };
      switched.set(entry, patch);
      this.noteSharedFile(patch);
      if (entry.scope === "project" && !patch.project)
        planner.note(
          `${view.agent.title} switches by name, so this holds for a skill called ${entry.name} in any project.`,
        );
      return undefined;
    };

    for (const entry of entries) this.noteRefusal(entry.name, wishFor(entry));
    return switched;
  }

  /** A glob stays in the set-up, so that it also covers skills that are installed later. */
  glob(pattern: string, matched: readonly Entry[]): void {
    const entries = matched.filter(
      ({ name, scope }) => matchesWildcard(pattern, name) && (this.project || scope !== "project"),
    );
    const [patch] = entries.flatMap((entry) => {
      const outcome = switchPatch(this.planner.context, this.view, entry, this.mode, this.project);
      return "patch" in outcome ? outcome.patch : [];
    });
    if (!patch || routerIsOff(this.planner.context, this.view)) return;
    for (const list of SKILL_LISTS) this.setup.delete(this.key, list, pattern);
    this.setup.add(this.key, this.listFor(patch), pattern);
  }

  /** Returns the reason if the plugin stays as it is. */
  plugin(id: string): Refusal | undefined {
    const { planner, view, setup, key } = this;
    const plugin = view.inventory.plugins.find((each) => each.id === id);
    if (!plugin) return undefined;
    const own = view.inventory.entries.filter((entry) => entry.plugin === id && entry.kind === "skill");
    const whole = pluginPatch(planner.context, view, plugin, "park", this.project);
    const isOurs = own.some(this.isParked) || this.unclaimed.has(id);
    if (!plugin.enabled && !isOurs) return { refusal: "it is disabled" };
    if (whole && "refusal" in whole) return whole;
    const single = whole || !own[0] ? undefined : switchPatch(planner.context, view, own[0], "park", this.project);
    if (single && "refusal" in single) return single;
    if (!plugin.enabled && setup.has(key, "plugins", id)) this.noteRefusal(id, { refusal: "it is parked already" });
    setup.delete(key, "except", id);
    setup.add(key, "plugins", id);
    this.request(id);
    if (!whole) {
      this.skills(own);
      planner.note(`${view.agent.title} can switch a plugin's skills singly, so the rest of ${id} stays on.`);
    } else if (plugin.enabled) {
      const others =
        whole.alsoStops.length > 0
          ? `These stop with it: ${whole.alsoStops.join("; ")}.`
          : "It has no hooks, MCP servers or commands.";
      planner.note(`${id} is switched off, and its skills are routed by path. ${others}`);
    }
    return undefined;
  }

  async fit({ tokens, days = DEFAULT_UNUSED_DAYS }: { tokens?: number; days?: number }): Promise<void> {
    const { planner, view, setup, key } = this;
    const { title } = view.agent;
    const parkable = await this.parkable(days);
    const fit = fitListing(parkable, { tokens, hasLimit: setup.get(key, "listing_tokens") !== undefined });
    if (fit.obstacle) return planner.note(fit.obstacle.text, { hint: fit.obstacle.hint });
    this.skills(fit.entries);
    if (fit.limit !== undefined) {
      setup.add(key, "listing_tokens", fit.limit);
      planner.note(
        `${title}'s own budget now holds its listing to ${count(fit.limit, "token")}. It describes the most used skills first and lists the rest by name, and the hook offers those.`,
      );
    }
    const short = shortHistory(parkable);
    if (short && fit.entries.length > 0)
      planner.note(`${short.text} A skill with no use in that time counts as unused.`);
    if (fit.floor !== undefined)
      planner.shortfalls.push(
        `${title}'s listing cannot get down to ${count(tokens ?? 0, "token")}. With all parked that can be, it would still cost ${formatNumber(fit.floor)}.`,
      );
    else if (fit.entries.length === 0) {
      const { tokensBefore, tokensAfter } = parkable.trial.effectOf(fit.patches);
      if (tokensAfter === tokensBefore)
        planner.note(`${title}'s listing fits already, at ${count(tokensBefore, "token")}.`);
    }
  }

  async unused(days: number): Promise<void> {
    const { planner, view } = this;
    const { agent } = view;
    const parkable = await this.parkable(days);
    const { entries, obstacle, spared } = pickUnused(parkable);
    if (obstacle) planner.note(obstacle.text, { hint: obstacle.hint });
    else if (entries.length === 0) planner.note(`No more unused skills to park in ${agent.title}.`);
    for (const [reason, names] of Object.entries(spared))
      planner.note(`Spared in ${agent.title}, as ${reason}: ${truncatedList(names, 8)}.`);
    for (const { path, message } of parkable.history.gaps
      .filter(({ wholeFile }) => wholeFile && !obstacle)
      .slice(0, GAPS_SHOWN))
      planner.note(`Uses may be missing. ${shortPath(planner.host, path)}: ${message}.`);
    this.skills(entries);
  }

  follow(id: string): void {
    const { planner, view } = this;
    const leader = agentById(id);
    if (leader === view.agent) return;
    const { title } = view.agent;
    if (!view.control.switchSkill) {
      planner.note(`${title} has no switch that skrt can edit, so it cannot follow ${leader.title}.`);
      return;
    }
    this.setup.add(this.key, "follows", profileOf(planner.context, leader));
    planner.note(
      `${title} now follows ${leader.title}: a skill that is parked or disabled there is so in ${title} too.`,
    );
  }

  adopt(): void {
    const { view, planner } = this;
    const isUnclaimed = ({ name, disabledBy }: Entry) => disabledBy === "switch" && this.unclaimed.has(name);
    this.skills(view.inventory.entries.filter(isUnclaimed));
    for (const [name, list] of this.unclaimed) {
      if (list !== "plugins") continue;
      this.setup.add(this.key, list, name);
      this.request(name);
    }
    if (this.unclaimed.size === 0) planner.note(`There is nothing to adopt in ${view.agent.title}.`);
  }

  /** This is only a note, because the user named the skill and so it is switched all the same. */
  async noteOtherProjects(switched: ReadonlyMap<Entry, SwitchPatch>): Promise<void> {
    const { planner, view } = this;
    if (switched.size === 0 || this.project) return;
    const namesakeOf = namesakesIn(planner.context, (await readUsage(planner.host, view.agent)).projects);
    const own = new Set([...switched.keys()].map(({ realPath }) => realPath));
    const hit = [...switched]
      .flatMap(([entry, patch]) => namesakeOf(entry, patch) ?? [])
      .filter((path) => !own.has(path));
    const paths = hit.map((path) => shortPath(planner.host, path));
    if (hit.length > 0)
      planner.note(`${view.agent.title} switches by name, so this also reaches ${truncatedList(paths)}.`);
  }

  noteRefusal(name: string, refusal: Refusal | undefined): void {
    if (refusal) this.planner.noteRefusal(this.view, name, refusal);
  }

  private async parkable(days: number): Promise<Parkable> {
    const { planner, view, project } = this;
    const { agent, inventory } = view;
    const usage = await readUsage(planner.host, agent, { project });
    return findParkable({
      trial: new ParkingTrial(planner.context, view, await planner.renderer(view)),
      routed: planner.lookup,
      mode: this.mode,
      pinned: readConfig(planner.host).pinned,
      days,
      project,
      history: usage,
      lastUsed: lastUseOf(inventory.entries, usage.of(inventory.entries)),
      mayBePicked: (entry) =>
        entry.shown === "full" || (this.mode === "hide" && entry.shown === "name" && this.isParked(entry)),
    });
  }

  /** Adds the skill to a list, unless a glob or a plugin in the set-up covers it already. */
  private put(list: SkillList, entry: Entry, name: string): void {
    const { setup, key } = this;
    const isCovered = () => setup.listOf(key, entry) === list && (name === entry.name || setup.has(key, list, name));
    if (!isCovered()) for (const each of SKILL_LISTS) setup.delete(key, each, name);
    if (!isCovered()) setup.add(key, list, name);
    this.request(entry.name);
  }

  private request(name: string): void {
    this.planner.request(this.view, { name, fromProjectFile: this.project !== undefined });
  }

  private noteSharedFile({ fromProjectFile, project = "", changes: [first] }: SwitchPatch): void {
    const file = fromProjectFile && first && "file" in first ? first.file : undefined;
    if (!file || !isInside(project, file) || basename(file).includes(".local.")) return;
    this.planner.note(
      `If you commit ${relative(project, file)}, the switch also holds for people who have no skrt to bring the skill back.`,
    );
  }

  /** Hiding is plain parking in an agent whose switch has only two positions. */
  private listFor({ setting }: SwitchPatch): SkillList {
    return this.mode === "disable" ? "disabled" : this.mode === "hide" && setting ? "hidden" : "parked";
  }

  private hasProjectSwitch(entry: Entry): boolean {
    return this.planner.before.project.listOf(this.view.agent.id, entry) !== undefined;
  }

  private reasonToLeave(entry: Entry, current: SkillList | undefined): string | undefined {
    const { shown, reason, note, plugin, disabledBy } = entry;
    const isParked = this.isParked(entry);
    if (isGlob(entry.name)) return "its name would act as a pattern";
    if (isParked && disabledBy === "plugin") return `it is parked with its plugin, ${plugin}`;
    if (shown === "full" || isParked || (disabledBy === "switch" && this.unclaimed.has(entry.name))) return undefined;
    if (shown === "name") return this.mode === "park" ? "your own setting lists it by name only" : undefined;
    // The user confirms a switch that they set by hand on a parked skill, or extends a project's switch to all others.
    const isConfirmed = parks(current) || (!this.project && this.hasProjectSwitch(entry));
    if (disabledBy === "switch" && this.mode === "disable" && isConfirmed) return undefined;
    return `it is ${reason}${note ? ` (${note})` : ""}`;
  }
}

function pluginsCalled(views: readonly AgentView[], typed: string): string[] {
  const all = [...new Set(views.flatMap(({ inventory }) => inventory.plugins.map(({ id }) => id)))];
  const fitting = all.filter((id) => isPluginCalled(id, typed));
  if (fitting.length === 0)
    throw new UserError(`No plugin is called "${typed}". Installed: ${all.join(", ") || "none"}.`);
  if (fitting.length > 1 && !isGlob(typed))
    throw new UserError(`"${typed}" fits several plugins: ${fitting.join(", ")}.`);
  return fitting;
}
