// Which version of an agent is in use, from its files alone. No agent is ever run.
import { delimiter, dirname, join } from "node:path";
import type { AgentContext } from "../context";
import { readSettings, stringAt } from "./settings";

const VERSION = /^v?(\d+\.\d+\.\d+)/;
/** A program lies no deeper than this below its package's or its version's folder. */
const LEVELS_SEARCHED = 4;

/** Returns the three numbers of a version, or undefined for other text. A build from source calls itself 0.0.0. */
export function parseVersion(text: string | undefined): string | undefined {
  const version = VERSION.exec(text ?? "")?.[1];
  return version === "0.0.0" ? undefined : version;
}

export function isNewer(version: string, than: string): boolean {
  const [ours = [], theirs = []] = [version, than].map((each) => each.split(".").map(Number));
  return (ours.map((part, at) => part - (theirs[at] ?? 0)).find((difference) => difference !== 0) ?? 0) > 0;
}

/** Returns the real path of the program that the `PATH` leads to. */
export function programPath({ reader }: AgentContext, program: string): string | undefined {
  const folders = (reader.variable("PATH") ?? "").split(delimiter).filter(Boolean);
  const path = folders.map((folder) => join(folder, program)).find((each) => reader.exists(each));
  return path && reader.realPath(path);
}

/**
 * Reads the version from the npm package around the program, or from the folder name that native installers and
 * Homebrew use.
 */
export function installedVersion(context: AgentContext, program: string, npmPackage: string): string | undefined {
  const path = programPath(context, program);
  if (!path) return undefined;
  // On Windows, npm puts a script beside `node_modules` in place of a link.
  const packages = [join(dirname(path), "node_modules", npmPackage)];
  for (let folder = dirname(path); packages.length <= LEVELS_SEARCHED; folder = dirname(folder)) packages.push(folder);
  for (const folder of packages) {
    const manifest = readSettings(context, join(folder, "package.json"), JSON.parse);
    if (manifest.name === npmPackage) return parseVersion(stringAt(manifest, "version"));
  }
  const versioned = new RegExp(`[\\\\/]${program}[\\w-]*[\\\\/](?:versions[\\\\/]|releases[\\\\/])?(\\d[^\\\\/]*)`);
  return parseVersion(versioned.exec(path)?.[1]);
}
