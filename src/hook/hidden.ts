import { agentById } from "../agents";
import type { HiddenSkill } from "../agents/hook";
import type { Entry } from "../agents/listing";
import type { Host } from "../base/host";
import type { Reader } from "../cache/reader";
import type { Catalog } from "../catalog/catalog";
import { isRouterSkill, readParked } from "../setup/parked";

/** What one agent sees of the skills that it may use. Both are keyed by `Skill.hash`, as copies rank as one. */
export interface Sight {
  hidden: Record<string, HiddenSkill>;
  /** Empty when nothing is hidden, as nothing is ranked then. */
  inFull: string[];
  /** The listing is well within any budget. */
  roomy: boolean;
}

/** The most that a folder can be called. Some agents take a name of any length from the file. */
const MAX_NAME = 255;
/** Leaves room for five of the longest descriptions in the usual budgets. */
const ROOMY_SHARE = 0.75;

export async function sightOf(
  host: Host,
  reader: Reader,
  catalog: Catalog,
  agentId: string,
  model: string | undefined,
): Promise<Sight> {
  const inventory = await catalog.inventory(agentId);
  const render = (await agentById(agentId).listing()).renderer({ host, reader }, inventory, { model });
  const parked = readParked({ host, reader });
  const isParked = parked.in(agentId);
  const skills = new Map(catalog.skills().map((skill) => [skill.realPath, skill]));
  const hidden = new Map<string, HiddenSkill>();
  const inFull = new Set<string>();
  const hide = (
    { name, path, realPath }: Pick<Entry, "name" | "path" | "realPath">,
    how: Pick<HiddenSkill, "shown" | "reason" | "moved">,
  ) => {
    const skill = skills.get(realPath);
    // A path goes into the reply as it is, where it must not be able to end its line or the agent's tag.
    if (/[<>\n]/.test(path + realPath) || name.length > MAX_NAME) return;
    if (skill?.modelInvocable && !isRouterSkill(name) && !hidden.has(skill.hash))
      hidden.set(skill.hash, { name, path, realPath, ...how });
  };

  const { rows, uncutTokens, budgetTokens } = render(inventory.entries);
  for (const { entry, shown, reason } of rows) {
    if (shown === "full") inFull.add(skills.get(entry.realPath)?.hash ?? "");
    else if (reason === "budget") hide(entry, { shown, reason });
    // The model may still load a skill that is listed by name, so it is not disabled, whoever hid its description.
    else if (shown === "name" || (isParked(entry) && !parked.wasUnlisted(entry)))
      hide(entry, { shown, reason: "parked" });
  }
  // While the agent still finds the skill somewhere, its own verdict on it stands.
  const found = new Set(inventory.entries.map(({ realPath }) => skills.get(realPath)?.hash));
  for (const { path, agents } of parked.moved()) {
    const skill = agents.includes(agentId) ? skills.get(reader.realPath(path)) : undefined;
    if (skill && !found.has(skill.hash) && !skill.disabledIn.includes(agentId))
      hide({ ...skill, path: skill.realPath }, { shown: "absent", reason: "parked", moved: true });
  }
  for (const hash of inFull) hidden.delete(hash);
  const roomy = budgetTokens === null || uncutTokens <= ROOMY_SHARE * budgetTokens;
  return { hidden: Object.fromEntries(hidden), roomy, inFull: hidden.size > 0 ? [...inFull] : [] };
}
