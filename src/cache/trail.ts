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

const NO_THROW = { throwIfNoEntry: false };

export function isUnchanged(trail: Trail, env: Readonly<Record<string, string | undefined>>): boolean {
  for (const [name, value] of Object.entries(trail.variables)) if ((env[name] ?? null) !== value) return false;
  if (!trail.present.every((path) => existsSync(path)) || trail.absent.some((path) => existsSync(path))) return false;
  return trail.paths.every((path, at) => stampOf(statOf(path)) === trail.stamps[at]);
}

/** Follows links. A path that cannot be reached, for whatever reason, has no stats. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, NO_THROW);
  } catch {
    return undefined;
  }
}

/** Gives one number that changes with any write, rename or replacement. Tools can reset mtime, but not ctime. */
export function stampOf(stats: Stats | undefined): number {
  return stats ? stats.ctimeMs + (stats.mtimeMs % 1e9) + stats.size * 1009 + (stats.ino % 1e9) * 31 : 0;
}

/** Gives the sections that tie a pack to the files that it was made from. */
export function trailSections({ paths, stamps, ...rest }: Trail): Record<string, Section> {
  return { trail: JSON.stringify(rest), paths: paths.join("\0"), stamps: Float64Array.from(stamps) };
}

/** Checks that nothing which the pack was made from has changed. */
export function isFresh(pack: Pack, host: Host): boolean {
  const stamps = pack.numbers("stamps", Float64Array);
  const paths = stamps.length > 0 ? pack.text("paths").split("\0") : [];
  return pack.has("trail") && isUnchanged({ ...pack.json<Trail>("trail"), paths, stamps }, host.env);
}
