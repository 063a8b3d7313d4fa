import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";

declare const SKRT_VERSION: string | undefined;

/** The build fills this in; it is absent when the source runs directly. */
export const VERSION = typeof SKRT_VERSION === "string" ? SKRT_VERSION : "0.0.0";

/**
 * Everything that the code knows of the outside world. Only the two front ends make a host, so all the code below them
 * can run in a scratch home.
 */
export interface Host {
  home: string;
  cwd: string;
  /** The other folders of a multi-root workspace. */
  otherProjects?: string[];
  env: Readonly<Record<string, string | undefined>>;
  platform: NodeJS.Platform;
  now(): number;
  /** The folder of the built program: `skrt.js`, the models and the ONNX runtime. */
  installDir: string;
  /** The program that runs a script when `ELECTRON_RUN_AS_NODE=1` is set: Node, or the editor itself. */
  execPath: string;
}

export function processHost(cwd: string, installDir: string): Host {
  const { env, platform, execPath } = process;
  return { home: homedir(), cwd, env, platform, execPath, now: Date.now, installDir };
}

export function skrtPath(host: Host, ...parts: string[]): string {
  return join(host.home, ".skrt", ...parts);
}

/** Anything here can be deleted at any time, and may be impossible to write. */
export function cachePath(host: Host, ...parts: string[]): string {
  return skrtPath(host, "cache", ...parts);
}

/** Makes a path that the user typed absolute. */
export function expandPath(host: Host, typed: string): string {
  return /^~($|[\\/])/.test(typed) ? join(host.home, typed.slice(1)) : resolve(host.cwd, typed);
}

/** Writes the home folder as `~`, for people to read. */
export function shortPath(host: Host, path: string): string {
  const rest = path.slice(host.home.length);
  return path.startsWith(host.home) && /^($|[\\/])/.test(rest) ? `~${rest}` : path;
}

/** Tells whether `path` is `folder` or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
