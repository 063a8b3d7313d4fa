import { relative } from "node:path";
import { type Host, isInside, shortPath } from "../base/host";

/** Formats a location as compilers do, which terminals and CI services turn into a link. */
export function formatLocation(
  host: Host,
  { file, line, column }: { file: string; line: number; column: number },
): string {
  return `${pathFromHere(host, file)}:${line}:${column}`;
}

export function pathFromHere(host: Host, path: string): string {
  return isInside(host.cwd, path) ? relative(host.cwd, path) || "." : shortPath(host, path);
}
