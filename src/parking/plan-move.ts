import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { chooseAgents } from "../agents";
import type { Entry } from "../agents/listing";
import type { Skill } from "../catalog/skill";
import { SKILL_FILE } from "../skills/walk";
import type { MoveChange } from "../store/change";
import { isInside, shortPath } from "../store/host";
import { isRouterSkill, parkedIn, readParked, shelfPath } from "../store/parked";
import { isTaken, linkTarget } from "./moves";
import type { ShelfClaim } from "./plan";
import type { Planner } from "./planner";
import type { AgentView } from "./router-skill";

/** An agent's entry for the skill, and the folder or link behind it once linked parents are resolved. */
interface Reading {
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
  const targets = new Set<string>();
  for (const skill of new Set(names.flatMap((typed) => planner.resolve(typed, chosen)))) {
    const outcome = shelfClaim(planner, skill, { chosen, views, targets });
    if (typeof outcome === "string") {
      planner.notes.add(`${skill.name} is not moved, because ${outcome}.`);
      continue;
    }
    planner.add(outcome);
    for (const view of views) if (outcome.agents.includes(view.agent.id)) planner.connect(view);
  }
}

/** Or why there can be none, in words that follow "because". */
function shelfClaim(
  planner: Planner,
  skill: Skill,
  { chosen, views, targets }: { chosen: readonly AgentView[]; views: readonly AgentView[]; targets: Set<string> },
): ShelfClaim | string {
  const { host, context } = planner;
  if (isRouterSkill(skill.name)) return "the router skill is the way back to the others";
  const placeOf = (path: string) => physical(planner, dirname(path));
  const all = views.flatMap((view) =>
    view.inventory.entries
      .filter(({ realPath }) => realPath === skill.realPath)
      .map((entry): Reading => ({ view, entry, place: placeOf(entry.path) })),
  );
  const isChosen = ({ view }: Reading) => chosen.some(({ agent }) => agent === view.agent);
  const wanted = all.filter((reading) => isChosen(reading) && reading.entry.scope === "user");
  const unfinished = planner.state.claims.find(
    (claim): claim is ShelfClaim =>
      claim.kind === "shelved" &&
      claim.changes.some(
        (change) =>
          change.kind === "move" &&
          wanted.some(({ place }) => place === change.from && !(isTaken(change.to) && !change.link)),
      ),
  );
  if (unfinished) return unfinished;
  if (skill.places.every(({ path }) => isInside(shelfPath(host), path))) return "it is on the shelf already";
  if (wanted.length === 0) return "it is not a home-level skill of those agents";

  // A link that leads through a moved place would break, so it moves too.
  const links = all.filter(({ entry }) => entry.scope === "user").map(({ place }) => place);
  const places = new Set(wanted.map(({ place }) => place));
  const dependsOnMoved = (place: string) => linkChain(planner, place).some((step) => places.has(step));
  for (const place of links) if (dependsOnMoved(place)) places.add(place);
  const readings = all.filter(({ place }) => places.has(place));
  const parked = readParked(host);
  const users = readings.filter(
    ({ view, entry }) => ["on", "name-only"].includes(entry.status) || parkedIn(parked, view.agent.id)(entry),
  );
  if (users.length === 0) return `it is disabled, dormant or shadowed (${wanted[0]?.entry.note})`;
  const agents = [...new Set(users.map(({ view }) => view.agent.id))];
  const entries = readings.map(({ view, entry }) => ({ agent: view.agent.id, entry }));
  const claim = { name: skill.name, agents, entries };
  const allowReading = (folder: string) =>
    views.flatMap(
      ({ agent, control }) =>
        (agents.includes(agent.id) && control.allowReading?.(context, context.reader.realPath(folder))) || [],
    );

  const store = ccSwitchCopy(planner, skill);
  if (store) {
    planner.notes.add(
      `cc-switch manages ${skill.name} and would put it back, so it is not moved. Untick it in cc-switch: skrt goes on routing it from ${shortPath(host, dirname(store))}.`,
    );
    return { ...claim, kind: "handed", key: `handed ${store}`, path: store, changes: allowReading(dirname(store)) };
  }
  const left = skill.places.find(({ path }) => !places.has(placeOf(path)) && dependsOnMoved(placeOf(path)));
  if (left) return `${shortPath(host, dirname(left.path))} links to it, and would break`;
  const obstacle = readings.map((reading) => obstacleTo(planner, skill, reading)).find(Boolean);
  if (obstacle) return obstacle;

  const folder = context.reader.realPath(wanted[0]?.place ?? "");
  const shelved = new Map([...places].map((place) => [place, freeShelfPlace(planner, place, targets)]));
  const resting = shelved.get(folder) ?? folder;
  const moves = [...shelved].map(([from, to]): MoveChange => {
    const written = linkTarget(from);
    return { kind: "move", from, to, ...(written ? { link: { written, shelved: resting } } : {}) };
  });
  // The folder moves last and comes back first, so that no link is broken in between.
  moves.sort((a, b) => Number(!a.link) - Number(!b.link));
  const path = join(shelved.get(folder) ?? moves[0]?.to ?? "", SKILL_FILE);
  return { ...claim, kind: "shelved", key: `shelved ${path}`, path, changes: [...allowReading(resting), ...moves] };
}

/** `folder` with its parents' links resolved, but not its own. */
function physical({ context }: Planner, folder: string): string {
  return join(context.reader.realPath(dirname(folder)), basename(folder));
}

/** Every place that a link leads through. The skill was read through it, so it ends. */
function linkChain(planner: Planner, place: string): string[] {
  const target = linkTarget(place);
  if (target === undefined) return [];
  const next = physical(planner, resolve(dirname(place), target));
  return [next, ...linkChain(planner, next)];
}

function obstacleTo(
  { host, context, skills }: Planner,
  skill: Skill,
  { view, entry, place }: Reading,
): string | undefined {
  const roots = view.inventory.roots.map(({ path }) => context.reader.realPath(path));
  if (entry.scope !== "user") return undefined;
  if (!roots.some((root) => isInside(root, dirname(place))))
    return `it is part of ${shortPath(host, dirname(place))}, which is not a skills folder`;
  const holds = (path: string) => isInside(dirname(entry.path), path);
  const inner = skills.find(
    (other) => other !== skill && other.places.some(({ path }) => path.startsWith(dirname(entry.path)) && holds(path)),
  );
  if (inner) return `its folder also holds the skill ${inner.name}`;
  const file = linkTarget(place) === undefined ? linkTarget(join(place, SKILL_FILE)) : undefined;
  if (file !== undefined && !isAbsolute(file) && file.startsWith(".."))
    return "its SKILL.md is a relative link, which would break";
  return undefined;
}

/** cc-switch links its store into each agent's folder, or copies it there where links fail. */
function ccSwitchCopy({ host, context, skills }: Planner, skill: Skill): string | undefined {
  const store = context.reader.realPath(join(host.home, ".cc-switch", "skills"));
  const copies = skills.filter(({ hash, folder }) => hash === skill.hash || folder === skill.folder);
  return [skill, ...copies].find(({ realPath }) => isInside(store, realPath))?.realPath;
}

/** Such as `shelf/claude-skills/pdf`, so that people can tell where it came from. */
function freeShelfPlace({ host, context }: Planner, place: string, targets: Set<string>): string {
  const origin =
    relative(context.reader.realPath(host.home), dirname(place))
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(-3)
      .join("-") ?? "skills";
  for (let copy = 1; ; copy++) {
    const target = join(shelfPath(host), copy === 1 ? origin : `${origin}-${copy}`, basename(place));
    if (isTaken(target) || targets.has(target)) continue;
    targets.add(target);
    return target;
  }
}
