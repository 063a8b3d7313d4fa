import { closeSync, constants, openSync, readFileSync, realpathSync } from "node:fs";
import { codeOf, messageOf, UserError } from "./errors";

/** Returns the text of a file exactly as stored, BOM included, or undefined if there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    const descriptor = openWithoutWaiting(path);
    try {
      return readFileSync(descriptor, "utf8");
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Resolves the links in a path. A path that cannot be resolved, such as a missing one, is returned as it is. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Opening a named pipe in the usual way would wait for a writer for ever. */
export function openWithoutWaiting(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}
