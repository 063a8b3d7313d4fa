import { existsSync, type Stats, statSync } from "node:fs";
import type { Host } from "../base/host";
import type { Pack, Section } from "./pack";

/** Everything that was read to make some result. The result can be reused while none of it has changed. */
export interface Trail {
  variables: Record<string, string | null>;
  /** For these paths, it only mattered whether they exist. */
  present: string[];
  absent: string[];
  /** Files that were read and folders that were listed, each with its stamp. */
  paths: string[];
  stamps: ArrayLike<number>;
}

export interface ChangedPath {
  path: string;
  /** The stamp that it has now. */
  stamp: number;
}

const NO_THROW = { throwIfNoEntry: false };

/** Follows links. A path that cannot be reached, for whatever reason, has no stats. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, NO_THROW);
  } catch {
    return undefined;
  }
}

/** Returns one number that changes with any write, rename or replacement. Tools can reset mtime, but not ctime. */
export function stampOf(stats: Stats | undefined): number {
  return stats ? stats.ctimeMs + (stats.mtimeMs % 1e9) + stats.size * 1009 + (stats.ino % 1e9) * 31 : 0;
}

/** Returns the sections that tie a pack to the files that it was made from. */
export function trailSections({ paths, stamps, ...rest }: Trail): Record<string, Section> {
  return { trail: JSON.stringify(rest), paths: paths.join("\0"), stamps: Float64Array.from(stamps) };
}

/** Checks that nothing which the pack was made from has changed. */
export function isFresh(pack: Pack, host: Host): boolean {
  return changedPaths(pack, host, () => false) !== undefined;
}

/**
 * Lists the changed paths of the pack's trail. Returns undefined as soon as `tolerates` refuses one, or if anything but
 * a stamp has changed.
 */
export function changedPaths(
  pack: Pack,
  host: Host,
  tolerates: (path: string, changedSoFar: number) => boolean,
): ChangedPath[] | undefined {
  if (!pack.has("trail")) return undefined;
  const { variables, present, absent } = pack.json<Trail>("trail");
  if (Object.entries(variables).some(([name, value]) => (host.env[name] ?? null) !== value)) return undefined;
  if (!present.every((path) => existsSync(path)) || absent.some((path) => existsSync(path))) return undefined;
  const stamps = pack.numbers("stamps", Float64Array);
  const paths = pack.text("paths").split("\0");
  const changed: ChangedPath[] = [];
  for (let at = 0; at < stamps.length; at++) {
    const path = paths[at] as string;
    const stamp = stampOf(statOf(path));
    if (stamp !== stamps[at] && !tolerates(path, changed.push({ path, stamp }))) return undefined;
  }
  return changed;
}
