import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { cacheName } from "../base/fingerprint";
import { cachePath, type Host } from "../base/host";
import { pruneCaches } from "../cache/files";

const FOLDERS_KEPT = 64;

export function noteHookRun(host: Host, agent: string): void {
  writeMarker(cachePath(host, "hook-runs", agent), String(host.now()));
}

/** Returns epoch milliseconds. */
export function lastHookRun(host: Host, agent: string): number | null {
  try {
    return Number(readFileSync(cachePath(host, "hook-runs", agent), "utf8")) || null;
  } catch {
    return null;
  }
}

/**
 * Tells whether the agent had hidden skills at its last prompt here, which predicts whether this one needs the model.
 */
export function rankedLastTime(host: Host, agent: string): boolean {
  return existsSync(rankedPath(host, agent));
}

export function noteRanking(host: Host, agent: string, ranks: boolean): void {
  writeMarker(rankedPath(host, agent), ranks ? "" : undefined);
  pruneCaches(dirname(rankedPath(host, agent)), FOLDERS_KEPT);
}

function rankedPath(host: Host, agent: string): string {
  return cachePath(host, "hook-ranks", cacheName([agent, host.cwd]));
}

/** A torn marker does no harm, so every prompt is spared the draft and the rename of `writeCache`. */
function writeMarker(path: string, text: string | undefined): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (text === undefined) rmSync(path);
    else writeFileSync(path, text);
  } catch {
    // A hook in a read-only home still answers.
  }
}
