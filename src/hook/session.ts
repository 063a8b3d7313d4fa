import { createReadStream, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HookAdapter, PromptEvent } from "../agents/hook";
import { codeOf } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import { cachePath, type Host } from "../base/host";
import { DAY_MS } from "../base/time";

const KEPT_MS = 30 * DAY_MS;
/** Chunks overlap by more than the length of any agent's compaction mark, which may lie across two of them. */
const OVERLAP = 100;

/**
 * Records that a session is offered a skill, and returns whether the model still has an earlier offer of it. A
 * compaction takes that away. Of hooks that run at once, only one counts as the first. If nothing can be recorded, each
 * does.
 */
export async function isRepeatedOffer(
  host: Host,
  agent: string,
  hash: string,
  { session, transcript, compactionMark }: PromptEvent & Pick<HookAdapter, "compactionMark">,
): Promise<boolean> {
  if (!session) return false;
  const folder = sessionFolder(host, agent, session);
  const marker = join(folder, cacheName([hash]));
  try {
    const transcriptBytes = (transcript && statSync(transcript, { throwIfNoEntry: false })?.size) || 0;
    // One new session in 36 removes the old folders, so that the others need not look at them all.
    if (mkdirSync(folder, { recursive: true, mode: 0o700 }) && folder.endsWith("0")) forgetOld(host, dirname(folder));
    if (createOnce(marker, String(transcriptBytes))) return false;
    const offeredAt = Number(readFileSync(marker, "utf8") || transcriptBytes);
    if (!transcript || !compactionMark || offeredAt >= transcriptBytes) return true;
    const wasCompacted = await hasMark(transcript, offeredAt, compactionMark);
    // The next repeat then reads only what was added since.
    writeFileSync(marker, String(transcriptBytes));
    return !wasCompacted;
  } catch {
    return false;
  }
}

/** Lets every skill be offered to the session again. */
export function forgetOffers(host: Host, agent: string, session: string): void {
  rmSync(sessionFolder(host, agent, session), { recursive: true, force: true });
}

function sessionFolder(host: Host, agent: string, session: string): string {
  return cachePath(host, "hook-sessions", cacheName([agent, session]));
}

function createOnce(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

async function hasMark(path: string, start: number, mark: RegExp): Promise<boolean> {
  let text = "";
  for await (const chunk of createReadStream(path, { start, encoding: "latin1", highWaterMark: 2 ** 20 })) {
    text = text.slice(-OVERLAP) + chunk;
    if (mark.test(text)) return true;
  }
  return false;
}

function forgetOld(host: Host, sessions: string): void {
  for (const name of readdirSync(sessions)) {
    const folder = join(sessions, name);
    if (host.now() - statSync(folder).mtimeMs > KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
