import { join, resolve } from "node:path";
import { listAt, readSettings, type Settings, stringAt, stringsAt, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Plugin } from "../listing";
import { copilotHome } from "./agent";
import { readCopilotSettings } from "./settings";

export interface CopilotPlugin {
  plugin: Plugin;
  name: string;
  skillFolders: string[];
}

const MANIFEST_FOLDERS = [".plugin", ".", ".github/plugin", ".claude-plugin"];

/** Returns the installed plugins, and those of a marketplace on this disk, which are read in place. */
export function copilotPlugins(context: AgentContext): CopilotPlugin[] {
  const settings = readCopilotSettings(context);
  const switches = tableAt(settings, "enabledPlugins");
  const state = readCopilotSettings(context, join(copilotHome(context), "config.json"));
  const installed = listAt(state, "installedPlugins").flatMap((install) => {
    const id = [stringAt(install, "name"), stringAt(install, "marketplace")].filter(Boolean).join("@");
    const path = stringAt(install, "cache_path");
    return path ? { id, path, enabled: (valueAt(switches, id) ?? valueAt(install, "enabled")) !== false } : [];
  });
  const inPlace = Object.entries(switches).flatMap(([id, enabled]) => {
    const [name, market = ""] = id.split("@");
    const location = stringAt(settings, "extraKnownMarketplaces", market, "source", "path");
    if (!location || installed.some((plugin) => plugin.id === id)) return [];
    const marketEntries = listAt(manifest(context, location, "marketplace.json"), "plugins");
    const marketEntry = marketEntries.find((candidate) => stringAt(candidate, "name") === name);
    const source = stringAt(marketEntry, "source");
    return source ? { id, path: resolve(location, source), enabled: enabled === true } : [];
  });
  return [...installed, ...inPlace].map((plugin) => {
    const named = stringsAt(manifest(context, plugin.path, "plugin.json"), "skills");
    const skillFolders = (named.length > 0 ? named : ["skills"]).map((folder) => resolve(plugin.path, folder));
    return { plugin, name: plugin.id.replace(/@.*/, ""), skillFolders };
  });
}

function manifest(context: AgentContext, base: string, name: string): Settings {
  const path = MANIFEST_FOLDERS.map((folder) => join(base, folder, name)).find((file) => context.reader.exists(file));
  return path ? readSettings(context, path, JSON.parse) : {};
}
