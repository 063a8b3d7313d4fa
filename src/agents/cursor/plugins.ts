import { dirname, join, resolve } from "node:path";
import { isInside } from "../../base/host";
import { SKILL_FILE } from "../../skills/walk";
import { isHidden } from "../common/inventory-builder";
import { lastValueAt, listAt, readSettings, stringAt, stringsAt, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Plugin } from "../listing";
import { cursorHome } from "./agent";

export interface CursorPlugin {
  plugin: Plugin;
  /** With a depth of 0, the folder itself is the skill. */
  skillFolders: { path: string; depth: number }[];
}

const MANIFESTS = [".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"];

export function cursorPlugins(context: AgentContext): CursorPlugin[] {
  return [...importedFromClaude(context), ...localPlugins(context), ...marketplacePlugins(context)].map((plugin) => ({
    plugin,
    skillFolders: skillFolders(context, plugin.path),
  }));
}

/**
 * These plugins keep Claude Code's ids, because its `enabledPlugins` switches them here too. Cursor looks in
 * `~/.claude` whatever `CLAUDE_CONFIG_DIR` says, and only at the installed copy.
 */
function importedFromClaude(context: AgentContext): Plugin[] {
  const { home, cwd } = context.host;
  const read = (base: string, file: string) => readSettings(context, join(base, ".claude", file), JSON.parse);
  const installed = tableAt(read(home, join("plugins", "installed_plugins.json")), "plugins");
  if (Object.keys(installed).length === 0) return [];
  const user = read(home, "settings.json");
  const project = [read(cwd, "settings.json"), read(cwd, "settings.local.json")];
  return Object.keys(installed).flatMap((id) => {
    const installs = listAt(installed, id);
    const inProject = lastValueAt(project, "enabledPlugins", id);
    const own = installs.find((install) => resolve(stringAt(install, "projectPath") ?? "/") === cwd);
    const users = installs.find((install) => stringAt(install, "scope") === "user");
    const isOwnOn = own !== undefined && inProject === true;
    const path = stringAt(isOwnOn ? own : (users ?? own), "installPath");
    const isUsersOn = users !== undefined && inProject !== false && valueAt(user, "enabledPlugins", id) === true;
    return path ? { id, path, enabled: isOwnOn || isUsersOn } : [];
  });
}

function localPlugins(context: AgentContext): Plugin[] {
  const root = join(cursorHome(context), "plugins", "local");
  const realRoot = context.reader.realPath(root);
  return subfolders(context, root)
    .filter(({ path }) => isInside(realRoot, context.reader.realPath(path)))
    .map(({ name, path }) => ({ id: `${name}@local`, path, enabled: true }));
}

/** Which of these are enabled is kept with the user's account, so each one that was downloaded whole counts as on. */
function marketplacePlugins(context: AgentContext): Plugin[] {
  const completedAt = (path: string) => context.reader.stat(join(path, ".cache-complete"))?.mtimeMs ?? 0;
  return subfolders(context, join(cursorHome(context), "plugins", "cache")).flatMap((market) =>
    subfolders(context, market.path).flatMap(({ name, path }) => {
      const versions = subfolders(context, path).filter((version) => completedAt(version.path) > 0);
      const [newest] = versions.sort((a, b) => completedAt(b.path) - completedAt(a.path));
      return newest ? { id: `${name}@${market.name}`, path: newest.path, enabled: true } : [];
    }),
  );
}

/** A manifest that names skills replaces the usual places. */
function skillFolders(context: AgentContext, base: string): CursorPlugin["skillFolders"] {
  const manifests = MANIFESTS.map((file) => readSettings(context, join(base, file), JSON.parse));
  const naming = manifests.find((manifest) => manifest.skills !== undefined);
  if (!naming)
    return [
      { path: base, depth: 0 },
      { path: join(base, "skills"), depth: 1 },
    ];
  return stringsAt(naming, "skills")
    .map((named) => resolve(base, named.endsWith(SKILL_FILE) ? dirname(named) : named))
    .filter((path) => isInside(base, path))
    .map((path) => ({ path, depth: 1 }));
}

function subfolders({ reader }: AgentContext, folder: string): { name: string; path: string }[] {
  const items = reader.list(folder).filter((item) => !item.isFile() && !isHidden(item.name));
  return items.map(({ name }) => ({ name, path: join(folder, name) }));
}
