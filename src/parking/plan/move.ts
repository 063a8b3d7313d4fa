import { readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Entry } from "../../agents/listing";
import { isListed } from "../../agents/visibility";
import { groupBy } from "../../base/collections";
import { isInside, shortPath, skrtPath } from "../../base/host";
import type { Skill } from "../../catalog/skill";
import type { Change, MoveChange } from "../../edits/change";
import { canShelve, isTaken, linkTarget, physicalPath } from "../../edits/moves";
import { isRouterSkill } from "../../setup/parked";
import { isShelf, type ShelfPatch } from "../../setup/patch";
import { shelfPath } from "../../setup/state";
import { SKILL_FILE } from "../../skills/walk";
import { hookCommand } from "../install/hook-command";
import { NameResolver } from "./names";
import type { Planner } from "./planner";
import type { AgentView } from "./view";

/** An agent's entry for a skill, and the folder or link behind it once linked parents are resolved. */
interface PlacedEntry {
  view: AgentView;
  entry: Entry;
  place: string;
}

/** Moves skills out of the folders of the `chosen` agents, and records that for every agent that read them there. */
export async function planMove(
  planner: Planner,
  chosen: readonly AgentView[],
  skills: readonly Skill[],
): Promise<void> {
  const mover = new MovePlanner(planner, [...new Set([...(await planner.known()), ...chosen])], chosen);
  for (const skill of new Set(skills)) {
    const outcome = mover.patchFor(skill);
    if (typeof outcome === "string") planner.note(`${skill.name} is not moved, because ${outcome}.`);
    else {
      planner.add(outcome);
      for (const agent of outcome.agents) planner.after.user.add(agent, "shelved", outcome.name);
    }
  }
}

/** Works out how skills leave the folders of the `chosen` agents, and what that means for all of `views`. */
class MovePlanner {
  private readonly resolver: NameResolver;
  private readonly links = new Map<string, Link[]>();
  private readonly targets = new Set<string>();
  private readonly isParked: Map<AgentView, (entry: Entry) => boolean>;
  /** The patches of a killed plan, by the places that they have yet to move. */
  private readonly unfinished: Map<string, ShelfPatch[]>;
  /** cc-switch links its store into each agent's folder, or copies it there where links fail. */
  private readonly inCcSwitch: Map<string, Skill[]>;
  private readonly skillsBelow: Map<string, Skill[]>;

  constructor(
    private readonly planner: Planner,
    private readonly views: readonly AgentView[],
    private readonly chosen: readonly AgentView[],
  ) {
    const { host, context, skills, state } = planner;
    this.resolver = new NameResolver(planner, views);
    this.isParked = new Map(views.map((view) => [view, planner.parked.in(view.agent.id)]));
    this.unfinished = groupBy(state.patches.filter(isShelf), ({ changes }) =>
      changes.flatMap((change) => (change.kind === "move" && canShelve(change) ? change.from : [])),
    );
    const store = context.reader.realPath(join(host.home, ".cc-switch", "skills")) + sep;
    this.inCcSwitch = groupBy(skills, ({ realPath, hash }) => (realPath.startsWith(store) ? [hash] : []));
    this.skillsBelow = groupBy(skills, ({ realPath }) => parentsOf(dirname(realPath)));
  }

  /** Returns the patch that moves a skill, or the reason that it stays, in words that follow "because". */
  patchFor(skill: Skill): ShelfPatch | string {
    const { host } = this.planner;
    if (isRouterSkill(skill.name)) return "the agent needs the router skill to find the others";
    if (skill.places.every(({ path }) => isInside(shelfPath(host), path))) return "it is on the shelf already";
    const placed = this.entriesToMove(skill);
    const places = new Set(placed.map(({ place }) => place));
    const [resumed] = [...places].flatMap((place) => this.unfinished.get(place) ?? []);
    if (resumed) return resumed;
    if (placed.length === 0) return "it is not a home-level skill of those agents";
    const users = placed.filter(({ view, entry }) => isListed(entry) || this.isParked.get(view)?.(entry));
    if (users.length === 0) return `it is disabled, dormant or shadowed (${placed[0]?.entry.note})`;
    const agents = [...new Set(users.map(({ view }) => view.profile))];
    const about = {
      name: skill.name,
      agents,
      disabledIn: skill.disabledIn,
      entries: placed.map(({ view, entry }) => ({ agent: view.agent.id, entry })),
    };

    const stored = this.inCcSwitch.get(skill.hash)?.[0]?.realPath;
    if (stored) {
      this.planner.note(
        `cc-switch manages ${skill.name} and would put it back, so it is not moved. ` +
          `Untick it in cc-switch: skrt goes on routing it from ${shortPath(host, dirname(stored))}.`,
      );
      return {
        ...about,
        kind: "managed",
        path: stored,
        changes: this.readRules(agents, dirname(stored)),
      };
    }
    const obstacle = this.obstacleTo(skill, placed, places);
    if (obstacle) return obstacle;
    const { moves, finalFolder } = this.movesOf(places);
    const path = join(moves.at(-1)?.to ?? finalFolder, SKILL_FILE);
    return {
      ...about,
      kind: "shelved",
      path,
      changes: [...this.readRules(agents, finalFolder), ...moves],
    };
  }

  /** Returns the chosen agents' home-level places, with every home-level link that would break without them. */
  private entriesToMove({ realPath }: Skill): PlacedEntry[] {
    const all = this.views.flatMap((view) =>
      this.resolver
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
      const user = this.settingsThatName(place);
      if (user) return `${shortPath(host, user)} names a file in its folder, as for a hook, and that would break`;
      const link = linkTarget(place) === undefined ? this.linkThatBreaks(place) : undefined;
      if (link) return `the link ${shortPath(host, link)} would break`;
    }
    return undefined;
  }

  /** Finds a relative link that leaves the folder, or a link of its own or a neighbour's that needs it where it is. */
  private linkThatBreaks(folder: string): string | undefined {
    const root = dirname(folder);
    const links = this.links.get(root) ?? linksBelow(root);
    this.links.set(root, links);
    return links.find(({ path, target, isRelative }) => {
      const leadsIn = isInside(folder, target);
      // A link to the skill's folder that is itself in a skills folder moves along with it.
      return isInside(folder, path) ? leadsIn !== isRelative : leadsIn && dirname(path) !== root;
    })?.path;
  }

  /** Finds a settings file that spells a path into the folder, other than in a switch or a permission rule. */
  private settingsThatName(folder: string): string | undefined {
    const { host, context, catalog } = this.planner;
    const hookFiles = this.views.flatMap(({ agent, control }) =>
      control
        .installHook(context, hookCommand(host, agent.id))
        .flatMap((change) => ("file" in change ? change.file : [])),
    );
    const ending = folder.split(sep).slice(-2).join("/");
    const isNaming = (text: string) =>
      text
        .replace(/"\w+\([^"\n]*\)"/g, "")
        .replace(/\\+/g, "/")
        .split(ending)
        .slice(1)
        .some((after) => !/^([\w.-]|\/SKILL\.md|\/?"\s*:)/.test(after));
    const files = new Set([
      ...hookFiles,
      ...catalog.settingsFiles().filter((file) => /(settings|hooks|config|opencode)[\w.]*$/.test(file)),
    ]);
    return [...files].find((file) => !isInside(skrtPath(host), file) && isNaming(context.reader.text(file) ?? ""));
  }

  /** `finalFolder` is where the skill's own folder is afterwards. */
  private movesOf(places: ReadonlySet<string>): { moves: MoveChange[]; finalFolder: string } {
    const [first = ""] = places;
    const folder = this.planner.context.reader.realPath(first);
    const shelved = new Map([...places].map((place) => [place, this.freeShelfPlace(place)]));
    const finalFolder = shelved.get(folder) ?? folder;
    const moves = [...shelved].map(([from, to]): MoveChange => {
      const written = linkTarget(from);
      return { kind: "move", from, to, ...(written ? { link: { written, shelved: finalFolder } } : {}) };
    });
    // The folder moves last and comes back first, so that no agent meets a broken link in between.
    return { moves: moves.sort((a, b) => Number(!a.link) - Number(!b.link)), finalFolder };
  }

  /** Picks a path such as `shelf/claude-skills/pdf`, so that people can tell where the skill came from. */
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
      ({ profile, control }) => (agents.includes(profile) && control.allowReading?.(context, real)) || [],
    );
  }

  /** Returns `folder` with its parents' links resolved, but not its own. */
  private physical(folder: string): string {
    return join(this.planner.context.reader.realPath(dirname(folder)), basename(folder));
  }

  /** The recursion ends, because a skill was read through `place` and so its links form no loop. */
  private leadsThrough(place: string, places: ReadonlySet<string>): boolean {
    const target = linkTarget(place);
    const next = target === undefined ? undefined : this.physical(resolve(dirname(place), target));
    return next !== undefined && (places.has(next) || this.leadsThrough(next, places));
  }
}

interface Link {
  path: string;
  /** Where it leads, with the links above that place resolved. */
  target: string;
  isRelative: boolean;
}

/** Installed packages link only among themselves, and are too many to read. */
function linksBelow(folder: string): Link[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const path = join(folder, item.name);
    if (item.isDirectory()) return ["node_modules", ".git"].includes(item.name) ? [] : linksBelow(path);
    const written = item.isSymbolicLink() ? linkTarget(path) : undefined;
    if (written === undefined) return [];
    const target = resolve(folder, written);
    return { path, target: join(physicalPath(dirname(target)), basename(target)), isRelative: !isAbsolute(written) };
  });
}

function parentsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...parentsOf(dirname(path))];
}
