import { dirname, join } from "node:path";
import type { Inventory, ScanContext } from "../agents/listing";
import { type AgentRules, aboutAgents, type Finding, fileFinding, idsOf } from "./finding";
import { findFiles, type PlacedFile } from "./layout";
import type { Inventories } from "./listings";

/** What a check looks at. */
export interface CheckInput {
  files: PlacedFile[];
  inventories: Inventories;
  /** Problems that came up during the search, such as a settings file that does not parse. */
  problems: Finding[];
}

/** Finds the files in every skills folder of the home and the project, and in `otherFolders`. */
export function gatherInstalled(
  context: ScanContext,
  { chosen, allAgents }: { chosen: readonly AgentRules[]; allAgents: readonly AgentRules[] },
  otherFolders: readonly string[],
): CheckInput {
  const { reader } = context;
  const input: CheckInput = { files: [], inventories: new Map(), problems: [] };
  const searchers = new Map<string, AgentRules[]>(otherFolders.map((folder) => [folder, []]));
  const builtIn = new Set<string>();
  for (const agent of allAgents) {
    const known = reader.problems.length;
    const inventory = agent.inventory(context);
    for (const { path, scope } of inventory.roots) if (scope === "builtin") builtIn.add(join(path, "/"));
    for (const folder of foldersOf(inventory)) searchers.set(folder, [...(searchers.get(folder) ?? []), agent]);
    if (!chosen.includes(agent)) continue;
    input.inventories.set(agent, inventory);
    for (const { path, message } of reader.problems.slice(known))
      input.problems.push(
        fileFinding({ code: "unreadable", severity: "error", message, file: path, agents: [agent.id] }),
      );
  }

  for (const [root, searching] of searchers) {
    const readers = searching.filter((agent) => chosen.includes(agent));
    const found = findFiles(reader, root).filter(({ path }) => ![...builtIn].some((folder) => path.startsWith(folder)));
    for (const file of found) input.files.push({ ...file, root, readers });
    if (readers.length > 0 || searching.length === 0 || !found.some(({ kind }) => kind === "skill")) continue;
    const message = `None of the agents checked reads this folder.${aboutAgents(searching, "would")}`;
    const agents = idsOf(chosen);
    input.problems.push(fileFinding({ code: "unread-folder", severity: "warning", message, file: root, agents }));
  }
  return input;
}

function foldersOf({ roots, entries, plugins }: Inventory): Set<string> {
  const enabled = new Set(plugins.filter((plugin) => plugin.enabled).map(({ id }) => id));
  const ofPlugins = entries.flatMap(({ plugin = "", pluginRoot, path }) =>
    // A plugin may name a skill's own folder, which is then no skills folder.
    pluginRoot && enabled.has(plugin) && dirname(path) !== pluginRoot ? pluginRoot : [],
  );
  return new Set([...roots.map(({ path }) => path), ...ofPlugins]);
}
