import { existsSync } from "node:fs";
import { expandPath, type Host, shortPath } from "../base/host";
import { Reader } from "../cache/reader";
import { readParked } from "../setup/parked";
import { type Config, DEFAULT_SKILL_DIRS, readConfig } from "../store/config";
import { type Catalog, openCatalog } from "./catalog";

export interface Folder {
  path: string;
  /** The path as the config spells it, or else its short form. */
  label: string;
  exists: boolean;
  /**
   * A `config` folder is listed there or is a default. An `agent` folder is searched because an agent keeps skills in
   * it.
   */
  origin: "config" | "agent" | "removed";
}

export async function listFolders(host: Host): Promise<Folder[]> {
  const config = readConfig(host);
  return foldersOf(host, config, await openCatalog(host, config));
}

/** Returns the configured folders, then those of agents that exist, then the removed ones. */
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

/**
 * Returns the folders that the user can stop searching: those that exist, and those that they added and that are gone.
 */
export async function removableFolders(host: Host): Promise<Folder[]> {
  return (await listFolders(host)).filter(
    ({ origin, exists, label }) => origin !== "removed" && (exists || !DEFAULT_SKILL_DIRS.includes(label)),
  );
}

/** Counts the skills that a search of this folder would find, and those of them that no search finds now. */
export async function countSkillsIn(host: Host, folder: string): Promise<{ total: number; unsearched: number }> {
  const config = readConfig(host);
  // The parsers are loaded only here, because `skrt status` needs none of them.
  const [{ scanSkills }, { Documents }] = await Promise.all([import("./scan"), import("../skills/documents")]);
  const reader = new Reader(host.env);
  const { skills } = scanSkills(
    { host, reader, documents: new Documents(reader) },
    {
      config,
      roots: [{ path: expandPath(host, folder), scope: "user" }],
      inventories: new Map(),
      parked: readParked({ host, reader }),
    },
  );
  const searched = new Set((await openCatalog(host, config)).skills().map(({ realPath }) => realPath));
  return { total: skills.length, unsearched: skills.filter(({ realPath }) => !searched.has(realPath)).length };
}
