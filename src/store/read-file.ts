import { readFileSync } from "node:fs";
import { codeOf, messageOf, UserError } from "./errors";

/** The text of a file exactly as stored, BOM included, or nothing if there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}
