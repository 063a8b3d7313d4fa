import { existsSync } from "node:fs";
import { type Host, shortPath } from "../base/host";
import { type Config, readConfig } from "../store/config";
import { type Catalog, openCatalog } from "./catalog";

export interface Folder {
  path: string;
  /** As the config spells it, or else the short form of the path. */
  label: string;
  exists: boolean;
  /** `config`: listed there or by default. `agent`: searched because an agent keeps skills in it. */
  origin: "config" | "agent" | "removed";
}

export async function listFolders(host: Host): Promise<Folder[]> {
  const config = readConfig(host);
  return foldersOf(host, config, await openCatalog(host, config));
}

/** The configured folders, then those of agents that exist, then the removed ones. */
export function foldersOf(host: Host, config: Config, catalog: Catalog | undefined): Folder[] {
  const found = catalog?.folders().filter(({ path, exists }) => exists && !config.skillDirs.includes(path)) ?? [];
  const as = (origin: Folder["origin"]) => (path: string) => ({
    path,
    label: config.dirLabels[path] ?? shortPath(host, path),
    exists: existsSync(path),
    origin,
  });
  return [
    ...config.skillDirs.map(as("config")),
    ...found.map(({ path }) => path).map(as("agent")),
    ...config.removedDirs.map(as("removed")),
  ];
}
