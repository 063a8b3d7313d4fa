// The hook's side of the record of offers. It runs on every prompt, so it imports nothing heavy.

import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { agentById } from "../../agents";
import { newContext } from "../../agents/context";
import { profileFileName, profileOf } from "../../agents/profile";
import { fingerprint } from "../../base/fingerprint";
import { type Host, skrtPath } from "../../base/host";

export const LOG_FORMAT = 1;
/** This holds about 7,000 prompts to one agent in one day. Later ones are answered, but not recorded. */
export const MAX_DAY_BYTES = 2 ** 20;
/** This is the ratio of the densest of the agents' tokenizers, so that the hook's own cost is not understated. */
const BYTES_PER_TOKEN = 3;

export interface OfferedSkill {
  /** What the agent calls it. */
  name: string;
  path: string;
  realPath: string;
  score: number;
  /** The reply held the skill's whole text, so the agent had nothing to load. */
  inlined?: boolean;
}

/** One prompt that the hook received. It holds nothing of the prompt's text. */
export interface LoggedPrompt {
  at: number;
  /** A hash of the session's id. */
  session?: number;
  project: string;
  offers?: OfferedSkill[];
  /** The size of the hook's reply. */
  tokens?: number;
}

export function offersPath(host: Host, agent: string, ...file: string[]): string {
  return skrtPath(host, "state", "offers", profileName(host, agent), ...file);
}

/** Each profile of an agent has its own history, and so its own record. */
export function profileName(host: Host, agent: string): string {
  return profileFileName(profileOf(newContext(host), agentById(agent)));
}

/** Returns the day in UTC, which names a file of the log. */
export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** Appends one line to today's file. Hooks need no lock for that, and only files of past days are ever removed. */
export function logPrompt(
  host: Host,
  agent: string,
  session: string | undefined,
  reply?: { text: string; offers: readonly OfferedSkill[] },
): void {
  const prompt: LoggedPrompt = {
    at: host.now(),
    session: session ? fingerprint(session) : undefined,
    project: host.cwd,
    offers: reply?.offers.map(({ name, path, realPath, score, inlined }) => ({ name, path, realPath, score, inlined })),
    tokens: reply && Math.ceil(Buffer.byteLength(reply.text) / BYTES_PER_TOKEN),
  };
  const file = offersPath(host, agent, `${dayOf(prompt.at)}.jsonl`);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    else if (!stats.isFile() || stats.size >= MAX_DAY_BYTES) return;
    // The line break comes first, so that a line torn by a full disk spoils no other.
    appendFileSync(file, `\n${JSON.stringify({ format: LOG_FORMAT, ...prompt })}`, { mode: 0o600 });
  } catch {
    // A hook in a read-only home still answers.
  }
}
