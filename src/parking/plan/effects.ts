import { basename, dirname } from "node:path";
import type { Entry, Renderer } from "../../agents/listing";
import { FULL, isLoaded, NAME_ONLY, PLUGIN_OFF, SHADOWED, SWITCHED_OFF } from "../../agents/visibility";
import type { Effect, Step, SwitchPosition } from "./plan";
import { type AgentView, routerEntry } from "./router-skill";

const SWITCHED = { on: FULL, "name-only": NAME_ONLY, off: SWITCHED_OFF };

/** The listing before minus the listing after, both by the agent's own rules. */
export function effectOf(view: AgentView, render: Renderer, steps: readonly Step[]): Effect {
  const { agent, inventory } = view;
  const before = render(inventory.entries);
  const after = steps.length > 0 ? render(entriesAfter(view, steps)) : before;
  const identity = ({ entry }: { entry: Entry }) => `${entry.name}\n${entry.path}`;
  const wasCut = new Set(before.rows.filter((row) => row.reason === "budget").map(identity));
  const wasFull = new Set(before.rows.filter((row) => row.shown === "full").map(identity));
  const won = after.rows.filter((row) => row.shown === "full" && wasCut.has(identity(row)));
  const lost = after.rows.filter((row) => row.reason === "budget" && wasFull.has(identity(row)));
  return {
    agent: agent.id,
    title: agent.title,
    tokensBefore: before.tokens,
    tokensAfter: after.tokens,
    descriptionsWonBack: won.length - lost.length,
    estimated: before.estimated,
  };
}

/** The inventory's entries in their order, as they will be, and then any new ones. */
export function entriesAfter({ agent: { id: agent }, control, inventory }: AgentView, steps: readonly Step[]): Entry[] {
  /** By name or real path. */
  const switched = new Map<string, SwitchPosition>();
  const gone = new Set<string>();
  const added: Entry[] = [];
  let entries = inventory.entries;
  for (const { op, claim, changes } of steps) {
    const [first] = changes;
    if (!first) continue;
    if ((claim.kind === "parked" || claim.kind === "disabled") && claim.agent === agent)
      switched.set(claim.byPath ? claim.path : claim.name, op === "add" ? claim.status : claim.statusBefore);
    if (claim.kind === "plugin" && claim.agent === agent) {
      const visibility = op === "add" ? PLUGIN_OFF : FULL;
      entries = entries.map((entry) =>
        entry.plugin === claim.id && !claim.unlisted.includes(entry.name) ? { ...entry, ...visibility } : entry,
      );
    }
    for (const moved of claim.kind === "shelved" ? claim.entries : []) {
      if (moved.agent === agent && op === "add") gone.add(moved.entry.path);
      if (moved.agent === agent && op === "remove") added.push(moved.entry);
    }
    if (claim.kind === "router" && first.kind === "file") {
      const folder = dirname(first.file);
      const name = basename(folder);
      const reads = inventory.roots.some(({ path }) => path === dirname(folder));
      if (op === "remove") gone.add(first.file);
      else if (reads) added.push(routerEntry(name, first.file));
    }
  }
  const all = gone.size + added.length > 0 ? afterMoves(entries, gone, added, control.listsNamesakes) : entries;
  return all.map((entry): Entry => {
    if (gone.has(entry.path)) return entry;
    const position = switched.get(entry.realPath) ?? switched.get(entry.name);
    const followsSwitch = entry.shown === "full" || entry.disabledBy === "switch";
    return position && followsSwitch ? { ...entry, ...SWITCHED[position] } : entry;
  });
}

/** An entry that goes makes way for one that it shadowed, and one that comes adds nothing beside its namesake. */
function afterMoves(entries: Entry[], gone: ReadonlySet<string>, added: Entry[], listsNamesakes = false): Entry[] {
  const vacant = new Map(
    entries.filter((each) => gone.has(each.path) && isLoaded(each)).map((each) => [each.name, each]),
  );
  const staying = entries.map((entry): Entry => {
    if (gone.has(entry.path)) return { ...entry, ...SWITCHED_OFF };
    const former = entry.reason === "shadowed" && vacant.get(entry.name);
    return former && vacant.delete(entry.name)
      ? { ...entry, shown: former.shown, reason: former.reason, disabledBy: former.disabledBy }
      : entry;
  });
  const taken = new Set(staying.filter((each) => !gone.has(each.path) && isLoaded(each)).map(({ name }) => name));
  const coming = added.map((entry): Entry => {
    if (listsNamesakes || !isLoaded(entry)) return entry;
    if (taken.has(entry.name)) return { ...entry, ...SHADOWED };
    taken.add(entry.name);
    return entry;
  });
  return [...staying, ...coming];
}
