import { agentById } from "../agents";
import type { HiddenSkill } from "../agents/hook";
import type { Entry } from "../agents/listing";
import type { Host } from "../base/host";
import type { Reader } from "../cache/reader";
import type { Catalog } from "../catalog/catalog";
import { isRouterSkill, readParked } from "../setup/parked";

/**
 * Splits the skills that one agent may use by whether it sees them in full. Copies rank as one, so they go by the
 * position of their group in the catalog.
 */
export interface HiddenSkills {
  hidden: Map<number, HiddenSkill>;
  inFull: Set<number>;
  /** The listing is well within any budget. */
  hasSpareBudget: boolean;
}

/** The position of an entry that is not in the catalog, such as a built-in. */
const NOWHERE = -1;
/** No folder has a longer name, but some agents take a name of any length from the file. */
const MAX_NAME = 255;
/** A listing below this share of the usual budgets has room for five more of the longest descriptions. */
const SPARE_BUDGET_BELOW = 0.75;

export async function findHiddenSkills(
  host: Host,
  reader: Reader,
  catalog: Catalog,
  agentId: string,
  model: string | undefined,
): Promise<HiddenSkills> {
  const inventory = await catalog.inventory(agentId);
  const render = (await agentById(agentId).listing()).renderer({ host, reader }, inventory, { model });
  const parked = readParked({ host, reader });
  const isParked = parked.in(agentId);
  const positions = catalog.positions();
  const modelInvocable = catalog.modelInvocable();
  const hidden = new Map<number, HiddenSkill>();
  const inFull = new Set<number>();
  const hide = (
    { name, path, realPath }: Pick<Entry, "name" | "path" | "realPath">,
    how: Pick<HiddenSkill, "shown" | "reason" | "moved">,
  ) => {
    const position = positions.get(realPath) ?? NOWHERE;
    // A path goes into the reply as it is, where it must not be able to end its line or the agent's tag.
    if (/[<>\n]/.test(path + realPath) || name.length > MAX_NAME) return;
    if (modelInvocable[position] && !isRouterSkill(name) && !hidden.has(position))
      hidden.set(position, { name, path, realPath, ...how });
  };

  const { rows, uncutTokens, budgetTokens } = render(inventory.entries);
  for (const { entry, shown, reason } of rows) {
    if (shown === "full") inFull.add(positions.get(entry.realPath) ?? NOWHERE);
    else if (reason === "budget") hide(entry, { shown, reason });
    // The model may still load a skill that is listed by name, so it is not disabled, whoever hid its description.
    else if (shown === "name" || (isParked(entry) && !parked.wasUnlisted(entry)))
      hide(entry, { shown, reason: "parked" });
  }
  // If the agent still finds a copy of a moved skill, its own settings decide about that copy.
  const found = new Set(inventory.entries.map(({ realPath }) => positions.get(realPath)));
  for (const { path, agents } of parked.moved()) {
    if (!agents.includes(agentId)) continue;
    const realPath = reader.realPath(path);
    const position = positions.get(realPath);
    if (position === undefined || found.has(position)) continue;
    const skill = catalog.group(position).find((copy) => copy.realPath === realPath);
    if (skill && !skill.disabledIn.includes(agentId))
      hide({ ...skill, path: skill.realPath }, { shown: "absent", reason: "parked", moved: true });
  }
  inFull.delete(NOWHERE);
  for (const position of inFull) hidden.delete(position);
  const hasSpareBudget = budgetTokens === null || uncutTokens <= SPARE_BUDGET_BELOW * budgetTokens;
  return { hidden, inFull, hasSpareBudget };
}
