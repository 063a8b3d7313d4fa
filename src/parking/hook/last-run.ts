import { readFileSync } from "node:fs";
import { writeCache } from "../../store/cache-file";
import { cachePath, type Host } from "../../store/host";

export function noteHookRun(host: Host, agent: string): void {
  writeCache(lastRunPath(host, agent), String(host.now()));
}

/** In epoch milliseconds. */
export function lastHookRun(host: Host, agent: string): number | null {
  try {
    return Number(readFileSync(lastRunPath(host, agent), "utf8")) || null;
  } catch {
    return null;
  }
}

function lastRunPath(host: Host, agent: string): string {
  return cachePath(host, "hook-runs", agent);
}
