import { dirname, join } from "node:path";
import type { Inventory, ScanContext } from "../agents/listing";
import { type Finding, wholeFile } from "./finding";
import { idsOf, type Judge, saying } from "./judges";
import type { Subject } from "./layout";
import type { Inventories } from "./listings";
import { sight } from "./sightings";

/** What a check looks at. */
export interface Material {
  subjects: Subject[];
  inventories: Inventories;
  /** What came up while gathering it. */
  problems: Finding[];
}

/** Everything in the folders that agents search, in the home and the project, and in `otherFolders`. */
export function gatherInstalled(
  context: ScanContext,
  judges: { chosen: readonly Judge[]; everyone: readonly Judge[] },
  otherFolders: readonly string[],
): Material {
  const { reader } = context;
  const material: Material = { subjects: [], inventories: new Map(), problems: [] };
  const searchers = new Map<string, Judge[]>(otherFolders.map((folder) => [folder, []]));
  const builtIn = new Set<string>();
  for (const judge of judges.everyone) {
    const known = reader.problems.length;
    const inventory = judge.inventory(context);
    for (const { path, scope } of inventory.roots) if (scope === "builtin") builtIn.add(join(path, "/"));
    for (const folder of foldersOf(inventory)) searchers.set(folder, [...(searchers.get(folder) ?? []), judge]);
    if (!judges.chosen.includes(judge)) continue;
    material.inventories.set(judge, inventory);
    for (const { path, message } of reader.problems.slice(known))
      material.problems.push(
        wholeFile({ code: "unreadable", severity: "error", message, file: path, agents: [judge.id] }),
      );
  }

  for (const [root, searching] of searchers) {
    const readers = searching.filter((judge) => judges.chosen.includes(judge));
    const sightings = sight(reader, root).filter(({ path }) => ![...builtIn].some((folder) => path.startsWith(folder)));
    for (const sighting of sightings) material.subjects.push({ ...sighting, root, readers });
    if (readers.length > 0 || searching.length === 0 || !sightings.some(({ kind }) => kind === "skill")) continue;
    const message = `None of the agents checked reads this folder.${saying(searching, "would")}`;
    const agents = idsOf(judges.chosen);
    material.problems.push(wholeFile({ code: "unread-folder", severity: "warning", message, file: root, agents }));
  }
  return material;
}

function foldersOf({ roots, entries, plugins }: Inventory): Set<string> {
  const enabled = new Set(plugins.filter((plugin) => plugin.enabled).map(({ id }) => id));
  const ofPlugins = entries.flatMap(({ plugin = "", pluginRoot, path }) =>
    // A plugin may name a skill's own folder, which is then no skills folder.
    pluginRoot && enabled.has(plugin) && dirname(path) !== pluginRoot ? pluginRoot : [],
  );
  return new Set([...roots.map(({ path }) => path), ...ofPlugins]);
}
