import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Host, skrtPath, VERSION } from "../../base/host";
import { statOf } from "../../cache/trail";
import { type Launcher, launchers } from "./launcher";

/** Describes the copy of `skrt` that hooks run, so that they outlive an update or removal of what installed it. */
export interface RuntimeManifest {
  version: string;
  /** Sizes, by path below the copy. */
  files: Record<string, number>;
  /** Programs that have run us, for the launcher to try. */
  runtimes: string[];
}

export const MANIFEST_FILE = "installed.json";

export function runtimePath(host: Host): string {
  return skrtPath(host, "program");
}

export function readManifest(host: Host): RuntimeManifest | undefined {
  try {
    const { version, files, runtimes } = JSON.parse(readFileSync(join(runtimePath(host), MANIFEST_FILE), "utf8"));
    return { version: String(version), files: { ...files }, runtimes: runtimes.map(String) };
  } catch {
    return undefined;
  }
}

export function isWhole(host: Host, { files }: RuntimeManifest): boolean {
  return Object.entries(files).every(([file, size]) => statOf(join(runtimePath(host), file))?.size === size);
}

/** Above zero if this program is newer than the copy. */
export function compareVersion({ version }: RuntimeManifest): number {
  return version === VERSION ? 0 : VERSION.localeCompare(version, "en", { numeric: true });
}

export function launchersFor(host: Host, { runtimes }: RuntimeManifest): Launcher[] {
  return launchers(host, join(runtimePath(host), "skrt.js"), runtimes);
}

/** What is wrong with the copy, as a sentence. */
export function runtimeFault(host: Host): { message: string; broken: boolean } | undefined {
  const manifest = readManifest(host);
  if (!manifest || !isWhole(host, manifest))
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
