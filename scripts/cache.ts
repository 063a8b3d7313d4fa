import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export type Files = Record<string, string | Uint8Array>;

export function buildCache(): string {
  const { SKRT_BUILD_CACHE, XDG_CACHE_HOME } = process.env;
  return SKRT_BUILD_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "skill-router-build");
}

/** Gives the folder called `name` in the build's cache, after filling it with `make` if it is not there. */
export async function cachedFolder(name: string, make: () => Promise<Files>): Promise<string> {
  const folder = join(buildCache(), name);
  if (existsSync(folder)) return folder;
  const files = await make();
  mkdirSync(buildCache(), { recursive: true });
  // A folder appears whole or not at all, so builds may be interrupted, or run side by side.
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    for (const [file, content] of Object.entries(files)) writeFileSync(join(draft, file), content);
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}
