import { basename, dirname } from "node:path";
import type { Entry, EntryStatus, Renderer } from "../../agents/listing";
import type { Effect, Step } from "./plan";
import { type AgentView, routerEntry } from "./router-skill";

/** The listing before minus the listing after, both by the agent's own rules. */
export function effectOf(view: AgentView, render: Renderer, steps: readonly Step[]): Effect {
  const { agent, inventory } = view;
  const before = render(inventory.entries);
  const after = steps.length > 0 ? render(entriesAfter(view, steps)) : before;
  const identity = ({ entry }: { entry: Entry }) => `${entry.name}\n${entry.path}`;
  const wasCut = new Set(before.rows.filter((row) => row.overBudget).map(identity));
  const wasFull = new Set(before.rows.filter((row) => row.shown === "full").map(identity));
  const won = after.rows.filter((row) => row.shown === "full" && wasCut.has(identity(row)));
  const lost = after.rows.filter((row) => row.overBudget && wasFull.has(identity(row)));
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
  const switched = new Map<string, EntryStatus>();
  const gone = new Set<string>();
  const added: Entry[] = [];
  let entries = inventory.entries;
  for (const { op, claim, changes } of steps) {
    const [first] = changes;
    if (!first) continue;
    if ((claim.kind === "parked" || claim.kind === "disabled") && claim.agent === agent)
      switched.set(claim.byPath ? claim.path : claim.name, op === "add" ? claim.status : claim.statusBefore);
    if (claim.kind === "plugin" && claim.agent === agent) {
      const status = op === "add" ? "plugin-off" : "on";
      entries = entries.map((entry) =>
        entry.plugin === claim.id && !claim.unlisted.includes(entry.name) ? { ...entry, status } : entry,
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
    const status = switched.get(entry.realPath) ?? switched.get(entry.name);
    return status && ["on", "name-only", "off"].includes(entry.status) ? { ...entry, status } : entry;
  });
}

/** An entry that goes makes way for one that it shadowed, and one that comes adds nothing beside its namesake. */
function afterMoves(entries: Entry[], gone: ReadonlySet<string>, added: Entry[], listsNamesakes = false): Entry[] {
  const loads = ({ status }: Entry) => status !== "shadowed" && status !== "unreadable";
  const vacant = new Map(entries.filter((each) => gone.has(each.path) && loads(each)).map((each) => [each.name, each]));
  const staying = entries.map((entry): Entry => {
    if (gone.has(entry.path)) return { ...entry, status: "off" };
    const former = entry.status === "shadowed" && vacant.get(entry.name);
    return former && vacant.delete(entry.name) ? { ...entry, status: former.status } : entry;
  });
  const taken = new Set(staying.filter((each) => !gone.has(each.path) && loads(each)).map(({ name }) => name));
  const coming = added.map((entry): Entry => {
    if (listsNamesakes || !loads(entry)) return entry;
    if (taken.has(entry.name)) return { ...entry, status: "shadowed" };
    taken.add(entry.name);
    return entry;
  });
  return [...staying, ...coming];
}
