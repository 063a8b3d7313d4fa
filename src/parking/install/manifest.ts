import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Host, skrtPath, VERSION } from "../../base/host";
import { statOf } from "../../cache/trail";
import { type Launcher, launchers } from "./launcher";

/** Describes the copy of `skrt` that hooks run, so that they outlive an update or removal of what installed it. */
export interface Manifest {
  version: string;
  /** The size of each file, by its path below the copy. */
  files: Record<string, number>;
  /** The executables, Node or an editor, that have run skrt. The launcher tries them in this order. The key's name is stored. */
  runtimes: string[];
}

export const MANIFEST_FILE = "installed.json";

export function copyPath(host: Host): string {
  return skrtPath(host, "program");
}

export function readManifest(host: Host): Manifest | undefined {
  try {
    const { version, files, runtimes } = JSON.parse(readFileSync(join(copyPath(host), MANIFEST_FILE), "utf8"));
    return { version: String(version), files: { ...files }, runtimes: runtimes.map(String) };
  } catch {
    return undefined;
  }
}

export function isComplete(host: Host, { files }: Manifest): boolean {
  return Object.entries(files).every(([file, size]) => statOf(join(copyPath(host), file))?.size === size);
}

/** Returns more than zero if this program is newer than the copy. */
export function compareVersion({ version }: Manifest): number {
  return version === VERSION ? 0 : VERSION.localeCompare(version, "en", { numeric: true });
}

export function launchersFor(host: Host, { runtimes }: Manifest): Launcher[] {
  return launchers(host, join(copyPath(host), "skrt.js"), runtimes);
}

/** Says what is wrong with the copy, if anything. `broken` means that the hook cannot run at all. */
export function copyProblem(host: Host): { message: string; broken: boolean } | undefined {
  const manifest = readManifest(host);
  if (!manifest || !isComplete(host, manifest))
    return { message: "The copy of skrt that the hook runs is missing or damaged.", broken: true };
  const usable = ({ name }: Launcher) => {
    const stats = statOf(skrtPath(host, "bin", name));
    return stats && stats.size > 0 && (host.platform === "win32" || stats.mode & 0o100);
  };
  if (!launchersFor(host, manifest).every(usable))
    return { message: "The hook's launcher is missing or cannot be run.", broken: true };
  if (!manifest.runtimes.some((path) => existsSync(path)))
    return { message: `The ${basename(manifest.runtimes[0] ?? "node")} that ran the hook has moved.`, broken: false };
  if (compareVersion(manifest) > 0) return { message: `The hook still runs skrt ${manifest.version}.`, broken: false };
  return undefined;
}
