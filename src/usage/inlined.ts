import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Host, skrtPath } from "../base/host";
import { DAY_MS } from "../base/time";

/** One line of the log: a single use, or the total of a skill's older uses with the time of the last. */
export interface InlinedUse {
  path: string;
  at: number;
  uses: number;
}

const FORMAT = 1;
/** This is a little over the 30 days in which a use counts as recent, and so needs its own time. */
const DAYS_KEPT = 32;
/** The log is rewritten once that would save this many lines. */
const SPARE_LINES = 200;

/** A body that the hook inlines is a use, and leaves no call in the transcript. Hooks append, so they need no lock. */
export function noteInlined(host: Host, agent: string, path: string): void {
  const log = logPath(host, agent);
  try {
    mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
    appendFileSync(log, lineOf({ path, at: host.now(), uses: 1 }), { mode: 0o600 });
  } catch {
    // A hook in a read-only home still answers.
  }
}

/** Reads the log, and keeps it small by adding up each skill's older uses. */
export async function readInlined(host: Host, agent: string): Promise<InlinedUse[]> {
  const log = logPath(host, agent);
  let uses: InlinedUse[] = [];
  try {
    uses = usesIn(readFileSync(log, "utf8"));
    if (uses.length - withOlderAddedUp(host, uses).length >= SPARE_LINES) {
      const { updateFile } = await import("../edits/update-file");
      await updateFile(log, (text) => text && compacted(host, text), { mode: 0o600 });
    }
  } catch {
    // Most agents have no log, and the counts are right even where it cannot be rewritten.
  }
  return uses;
}

/** A log that a newer skrt has written to is left as it is. */
function compacted(host: Host, text: string): string {
  const isNewer = text.split("\n").some((line) => parseLine(line).format > FORMAT);
  return isNewer ? text : withOlderAddedUp(host, usesIn(text)).map(lineOf).join("");
}

function withOlderAddedUp(host: Host, all: readonly InlinedUse[]): InlinedUse[] {
  const firstKept = host.now() - DAYS_KEPT * DAY_MS;
  const totals = new Map<string, InlinedUse>();
  for (const { path, at, uses } of all.filter((use) => use.at < firstKept)) {
    const total = totals.get(path) ?? { at, uses: 0 };
    totals.set(path, { path, at: Math.max(at, total.at), uses: uses + total.uses });
  }
  return [...totals.values(), ...all.filter((use) => use.at >= firstKept)];
}

/** The line break comes first, so that a line torn by a full disk spoils no other. */
function lineOf({ path, at, uses }: InlinedUse): string {
  return `\n${JSON.stringify({ format: FORMAT, at, path, uses: uses > 1 ? uses : undefined })}`;
}

function usesIn(text: string): InlinedUse[] {
  return text
    .split("\n")
    .map(parseLine)
    .filter(({ format }) => format === FORMAT);
}

/** A line that is torn has format 0. */
function parseLine(line: string): InlinedUse & { format: number } {
  try {
    const { format, at, path, uses } = JSON.parse(line);
    return { format: Number(format), path: String(path), at: Number(at) || 0, uses: Number(uses) || 1 };
  } catch {
    return { format: 0, path: "", at: 0, uses: 0 };
  }
}

function logPath(host: Host, agent: string): string {
  return skrtPath(host, "state", "usage", `${agent}-inlined.jsonl`);
}
