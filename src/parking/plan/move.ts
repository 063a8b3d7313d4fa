import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { chooseAgents } from "../../agents";
import type { Entry } from "../../agents/listing";
import { isListed } from "../../agents/visibility";
import { groupBy } from "../../base/collections";
import { isInside, shortPath } from "../../base/host";
import type { Skill } from "../../catalog/skill";
import type { Change, MoveChange } from "../../edits/change";
import { canShelve, isTaken, linkTarget } from "../../edits/moves";
import { SKILL_FILE } from "../../skills/walk";
import { isRouterSkill, parkedIn, readParked, shelfPath } from "../../store/parked";
import type { ShelfClaim } from "./plan";
import type { Planner } from "./planner";
import type { AgentView } from "./router-skill";

/** An agent's entry for a skill, and the folder or link behind it once linked parents are resolved. */
interface PlacedEntry {
  view: AgentView;
  entry: Entry;
  place: string;
}

export async function planMove(
  planner: Planner,
  chosen: readonly AgentView[],
  names: readonly string[],
): Promise<void> {
  const found = await Promise.all(chooseAgents(planner.context).map((agent) => planner.view(agent)));
  const views = [...new Map([...found, ...chosen].map((view) => [view.agent.id, view])).values()];
  const mover = new Mover(planner, views, chosen);
  const readers = new Set<string>();
  for (const skill of new Set(names.flatMap((typed) => planner.resolve(typed, chosen)))) {
    const outcome = mover.claim(skill);
    if (typeof outcome === "string") planner.notes.add(`${skill.name} is not moved, because ${outcome}.`);
    else {
      planner.add(outcome);
      for (const agent of outcome.agents) readers.add(agent);
    }
  }
  for (const view of views) if (readers.has(view.agent.id)) planner.connect(view);
}

/** Works out how skills leave the folders of the `chosen` agents, and what that means for all of `views`. */
class Mover {
  private readonly targets = new Set<string>();
  private readonly isParked: Map<AgentView, (entry: Entry) => boolean>;
  /** Claims of a killed plan, by the places that they have yet to move. */
  private readonly unfinished: Map<string, ShelfClaim[]>;
  /** cc-switch links its store into each agent's folder, or copies it there where links fail. */
  private readonly inCcSwitch: Map<string, Skill[]>;
  private readonly skillsBelow: Map<string, Skill[]>;

  constructor(
    private readonly planner: Planner,
    private readonly views: readonly AgentView[],
    private readonly chosen: readonly AgentView[],
  ) {
    const { host, context, skills, state } = planner;
    const parked = readParked(host);
    this.isParked = new Map(views.map((view) => [view, parkedIn(parked, view.agent.id)]));
    this.unfinished = groupBy(
      state.claims.filter((claim) => "entries" in claim),
      ({ changes }) => changes.flatMap((change) => (change.kind === "move" && canShelve(change) ? change.from : [])),
    );
    const store = context.reader.realPath(join(host.home, ".cc-switch", "skills")) + sep;
    this.inCcSwitch = groupBy(skills, ({ realPath, hash }) => (realPath.startsWith(store) ? [hash] : []));
    this.skillsBelow = groupBy(skills, ({ realPath }) => parentsOf(dirname(realPath)));
  }

  /** Or why there can be none, in words that follow "because". */
  claim(skill: Skill): ShelfClaim | string {
    const { host, notes } = this.planner;
    if (isRouterSkill(skill.name)) return "the router skill is the way back to the others";
    if (skill.places.every(({ path }) => isInside(shelfPath(host), path))) return "it is on the shelf already";
    const placed = this.entriesToMove(skill);
    const places = new Set(placed.map(({ place }) => place));
    const [resumed] = [...places].flatMap((place) => this.unfinished.get(place) ?? []);
    if (resumed) return resumed;
    if (placed.length === 0) return "it is not a home-level skill of those agents";
    const users = placed.filter(({ view, entry }) => isListed(entry) || this.isParked.get(view)?.(entry));
    if (users.length === 0) return `it is disabled, dormant or shadowed (${placed[0]?.entry.note})`;
    const agents = [...new Set(users.map(({ view }) => view.agent.id))];
    const about = {
      name: skill.name,
      agents,
      disabledIn: skill.disabledIn,
      entries: placed.map(({ view, entry }) => ({ agent: view.agent.id, entry })),
    };

    const stored = this.inCcSwitch.get(skill.hash)?.[0]?.realPath;
    if (stored) {
      notes.add(
        `cc-switch manages ${skill.name} and would put it back, so it is not moved. ` +
          `Untick it in cc-switch: skrt goes on routing it from ${shortPath(host, dirname(stored))}.`,
      );
      return {
        ...about,
        kind: "handed",
        key: `handed ${stored} ${agents}`,
        path: stored,
        changes: this.readRules(agents, dirname(stored)),
      };
    }
    const obstacle = this.obstacleTo(skill, placed, places);
    if (obstacle) return obstacle;
    const { moves, resting } = this.movesOf(places);
    const path = join(moves.at(-1)?.to ?? resting, SKILL_FILE);
    return {
      ...about,
      kind: "shelved",
      key: `shelved ${path}`,
      path,
      changes: [...this.readRules(agents, resting), ...moves],
    };
  }

  /** The chosen agents' home-level places, with every home-level link that would break without them. */
  private entriesToMove({ realPath }: Skill): PlacedEntry[] {
    const all = this.views.flatMap((view) =>
      this.planner
        .entriesAt(view, realPath)
        .map((entry) => ({ view, entry, place: this.physical(dirname(entry.path)) })),
    );
    const own = all.filter(({ entry }) => entry.scope === "user");
    const places = new Set(
      own.filter(({ view }) => this.chosen.some(({ agent }) => agent === view.agent)).map(({ place }) => place),
    );
    for (const { place } of own) if (this.leadsThrough(place, places)) places.add(place);
    return all.filter(({ place }) => places.has(place));
  }

  private obstacleTo(skill: Skill, placed: readonly PlacedEntry[], places: ReadonlySet<string>): string | undefined {
    const { host, context } = this.planner;
    const staying = skill.places.map(({ path }) => this.physical(dirname(path))).filter((place) => !places.has(place));
    const broken = staying.find((place) => this.leadsThrough(place, places));
    if (broken) return `${shortPath(host, broken)} links to it, and would break`;
    for (const { view, place } of placed) {
      if (!view.inventory.roots.some(({ path }) => isInside(context.reader.realPath(path), dirname(place))))
        return `it is part of ${shortPath(host, dirname(place))}, which is not a skills folder`;
      const [inner] = this.skillsBelow.get(context.reader.realPath(place)) ?? [];
      if (inner) return `its folder also holds the skill ${inner.name}`;
      if (linkTarget(place) === undefined && linkTarget(join(place, SKILL_FILE))?.startsWith(".."))
        return "its SKILL.md is a relative link, which would break";
    }
    return undefined;
  }

  /** `resting` is where the skill's own folder is afterwards. */
  private movesOf(places: ReadonlySet<string>): { moves: MoveChange[]; resting: string } {
    const [first = ""] = places;
    const folder = this.planner.context.reader.realPath(first);
    const shelved = new Map([...places].map((place) => [place, this.freeShelfPlace(place)]));
    const resting = shelved.get(folder) ?? folder;
    const moves = [...shelved].map(([from, to]): MoveChange => {
      const written = linkTarget(from);
      return { kind: "move", from, to, ...(written ? { link: { written, shelved: resting } } : {}) };
    });
    // The folder moves last and comes back first, so that no agent meets a broken link in between.
    return { moves: moves.sort((a, b) => Number(!a.link) - Number(!b.link)), resting };
  }

  /** Such as `shelf/claude-skills/pdf`, so that people can tell where it came from. */
  private freeShelfPlace(place: string): string {
    const { host, context } = this.planner;
    const words = relative(context.reader.realPath(host.home), dirname(place)).match(/[\p{L}\p{N}]+/gu) ?? ["skills"];
    for (let copy = 1; ; copy++) {
      const target = join(
        shelfPath(host),
        [...words.slice(-3), ...(copy > 1 ? [copy] : [])].join("-"),
        basename(place),
      );
      if (isTaken(target) || this.targets.has(target)) continue;
      this.targets.add(target);
      return target;
    }
  }

  private readRules(agents: readonly string[], folder: string): Change[] {
    const { host, context } = this.planner;
    // The hook gives the real path, and the shelf's folder may not exist yet.
    const real = isInside(host.home, folder)
      ? join(context.reader.realPath(host.home), relative(host.home, folder))
      : folder;
    return this.views.flatMap(
      ({ agent, control }) => (agents.includes(agent.id) && control.allowReading?.(context, real)) || [],
    );
  }

  /** `folder` with its parents' links resolved, but not its own. */
  private physical(folder: string): string {
    return join(this.planner.context.reader.realPath(dirname(folder)), basename(folder));
  }

  /** A skill was read through `place`, so its chain of links ends. */
  private leadsThrough(place: string, places: ReadonlySet<string>): boolean {
    const target = linkTarget(place);
    const next = target === undefined ? undefined : this.physical(resolve(dirname(place), target));
    return next !== undefined && (places.has(next) || this.leadsThrough(next, places));
  }
}

function parentsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...parentsOf(dirname(path))];
}
