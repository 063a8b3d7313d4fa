import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Host, skrtPath } from "../base/host";
import type { RecordedSkill } from "./state";

const FORMAT = 1;

/** A body that the hook inlines is a use, and leaves no call in the transcript. Hooks append, so they need no lock. */
export function noteInlined(host: Host, agent: string, path: string): void {
  const log = logPath(host, agent);
  try {
    mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
    // The line break comes first, so that a line torn by a full disk spoils no other.
    appendFileSync(log, `\n${JSON.stringify({ format: FORMAT, at: host.now(), path })}`, { mode: 0o600 });
  } catch {
    // A hook in a read-only home still answers.
  }
}

export function inlinedUses(host: Host, agent: string): RecordedSkill[] {
  try {
    return readFileSync(logPath(host, agent), "utf8").split("\n").flatMap(useIn);
  } catch {
    return [];
  }
}

function useIn(line: string): RecordedSkill[] {
  try {
    const { format, at, path } = JSON.parse(line);
    return format === FORMAT ? [{ path: String(path), uses: [0, Number(at), 0], spends: [] }] : [];
  } catch {
    return [];
  }
}

function logPath(host: Host, agent: string): string {
  return skrtPath(host, "state", "usage", `${agent}-inlined.jsonl`);
}
