import { join } from "node:path";
import { foldersUpward } from "../../skills/walk";
import { demote, InventoryBuilder, shadowLater } from "../common/inventory-builder";
import { sortedByName } from "../common/rows";
import type { Entry, Inventory, ScanContext, Scope, SkillRules } from "../listing";
import { PLUGIN_OFF } from "../visibility";
import { claudeHome } from "./agent";
import { findCommands } from "./commands";
import { readSkill } from "./parse";
import { installedPlugins, pluginEntries } from "./plugins";
import { applyOverride, claudeManagedFolder, mergedTable, readClaudeSettings } from "./settings";

export const rules: SkillRules = {
  walk: { depth: 1, nested: false, skipFolder: (name) => name === "synced" },
  read: readSkill,
};

export function inventory(context: ScanContext): Inventory {
  const builder = new InventoryBuilder(context, rules);
  const settings = readClaudeSettings(context);
  const homes = configFolders(context);

  for (const { folder, scope } of homes) builder.add(sortedByName(builder.root(join(folder, "skills"), scope)));
  const commands = homes.flatMap(({ folder, scope }) =>
    findCommands(context.reader, join(folder, "commands")).map(
      (file): Entry => ({
        ...builder.entry(file, { scope }, (command) => readSkill({ ...command, folder: file.name }, "Custom command")),
        name: file.name,
        alias: undefined,
        kind: "command",
      }),
    ),
  );
  builder.add(sortedByName(commands));

  const { entries } = builder.inventory;
  const overrides = mergedTable(settings, "skillOverrides");
  for (const entry of entries) applyOverride(entry, overrides);

  const fromPlugins = installedPlugins(context, mergedTable(settings, "enabledPlugins")).flatMap((plugin) => {
    const { id, path, enabled } = plugin;
    builder.inventory.plugins.push({ id, path, enabled });
    const own = pluginEntries(builder, plugin);
    if (!enabled) for (const entry of own) demote(entry, PLUGIN_OFF, `${id} is not enabled`);
    return own;
  });
  for (const kind of ["command", "skill"]) builder.add(fromPlugins.filter((entry) => entry.kind === kind));

  const ownFiles = entries.filter((entry) => !entry.plugin);
  shadowLater(ownFiles, "realPath");
  shadowLater(entries, "name", builder.inventory.plugins);
  return builder.inventory;
}

/** Returns the folders that hold `skills` and `commands`, in falling precedence. */
function configFolders(context: ScanContext): { folder: string; scope: Scope }[] {
  const { folders } = foldersUpward(context.reader, context.host.cwd);
  const home = folders.indexOf(context.host.home);
  const projects = (home < 0 ? folders : folders.slice(0, home)).map((folder) => join(folder, ".claude"));
  return [
    { folder: join(claudeManagedFolder(context), ".claude"), scope: "admin" },
    { folder: claudeHome(context), scope: "user" },
    ...projects.filter((path) => path !== claudeHome(context)).map((folder) => ({ folder, scope: "project" as const })),
  ];
}
