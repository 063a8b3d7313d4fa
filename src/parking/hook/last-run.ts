import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { cachePath, type Host } from "../../store/host";

export function noteHookRun(host: Host, agent: string): void {
  note(cachePath(host, "hook-runs", agent), String(host.now()));
}

/** In epoch milliseconds. */
export function lastHookRun(host: Host, agent: string): number | null {
  try {
    return Number(readFileSync(cachePath(host, "hook-runs", agent), "utf8")) || null;
  } catch {
    return null;
  }
}

/** Whether the agent had hidden skills at its last request: a guess at whether this one needs the model. */
export function rankedLastTime(host: Host, agent: string): boolean {
  return existsSync(cachePath(host, "hook-runs", `${agent}.ranked`));
}

export function noteRanking(host: Host, agent: string, ranks: boolean): void {
  note(cachePath(host, "hook-runs", `${agent}.ranked`), ranks ? "" : undefined);
}

/** Not `writeCache`: every prompt would wait for its flush to disk. */
function note(path: string, text: string | undefined): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (text === undefined) rmSync(path);
    else writeFileSync(path, text);
  } catch {
    // A hook in a read-only home still answers.
  }
}
