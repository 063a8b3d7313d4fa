// The record of one agent's offers: the log of recent days, and a summary of the days before them.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { tryJson } from "../../agents/common/transcript-lines";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { readIfPresent } from "../../base/read-file";
import { parseState } from "../../store/state-file";
import { LOG_FORMAT, type LoggedPrompt, offersPath } from "./log";

const skillEntries = { name: v.string(), path: v.string(), realPath: v.string() };

const PromptSchema = v.object({
  format: v.literal(LOG_FORMAT),
  at: v.number(),
  session: v.optional(v.number()),
  project: v.string(),
  offers: v.optional(v.array(v.object({ ...skillEntries, score: v.number(), inlined: v.optional(v.boolean()) }))),
  tokens: v.optional(v.number()),
});

const NewerSchema = v.object({ format: v.pipe(v.number(), v.gtValue(LOG_FORMAT)) });

const SummarySchema = v.object({
  format: v.literal(1),
  /** The last day that the totals include. A file of that day or an earlier one is a leftover. */
  through: v.string(),
  since: v.nullable(v.number()),
  prompts: v.number(),
  tokensSaved: v.number(),
  tokensAdded: v.number(),
  skills: v.array(
    v.object({ ...skillEntries, offers: v.number(), taken: v.number(), ignored: v.number(), unknown: v.number() }),
  ),
  /** The tokens that parking took off the listing in a project, noted at each change, oldest first. */
  savings: v.array(v.object({ at: v.number(), project: v.string(), tokens: v.number() })),
});

export type Summary = v.InferOutput<typeof SummarySchema>;

export interface OfferRecord {
  summary: Summary;
  /** The prompts since the summary, oldest first. */
  prompts: LoggedPrompt[];
}

/** Returns undefined if this agent's hook has never run. Throws on a damaged or newer record. */
export function readRecord(host: Host, agent: string): OfferRecord | undefined {
  if (!existsSync(offersPath(host, agent))) return undefined;
  // The days are read first, because another process may be moving them into the summary.
  const days = daysInLog(host, agent).map(({ day, file }) => ({ day, prompts: readDay(file) }));
  const path = summaryPath(host, agent);
  const summary = parseSummary(path, readIfPresent(path));
  const prompts = days.flatMap(({ day, prompts }) => (day > summary.through ? prompts : []));
  return { summary, prompts: prompts.sort((a, b) => a.at - b.at) };
}

/** Changes the summary under a lock, and then removes the days that it includes. */
export async function updateSummary(host: Host, agent: string, change: (summary: Summary) => Summary): Promise<void> {
  const { updateFile } = await import("../../edits/update-file");
  const path = summaryPath(host, agent);
  await updateFile(path, (text) => JSON.stringify(change(parseSummary(path, text))), { mode: 0o600 });
  const { through } = parseSummary(path, readIfPresent(path));
  for (const { day, file } of daysInLog(host, agent)) if (day <= through) rmSync(file, { force: true });
}

function summaryPath(host: Host, agent: string): string {
  return offersPath(host, agent, "summary.json");
}

function parseSummary(path: string, text: string | undefined): Summary {
  if (text === undefined)
    return { format: 1, through: "", since: null, prompts: 0, tokensSaved: 0, tokensAdded: 0, skills: [], savings: [] };
  return parseState(path, text, (stored) => v.parse(SummarySchema, stored), "Delete it to count afresh.");
}

function daysInLog(host: Host, agent: string): { day: string; file: string }[] {
  const folder = offersPath(host, agent);
  return readdirSync(folder).flatMap((name) => {
    const day = /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1];
    return day ? { day, file: join(folder, name) } : [];
  });
}

/** A line that was only partly written is skipped. */
function readDay(file: string): LoggedPrompt[] {
  return (readIfPresent(file) ?? "").split("\n").flatMap((line) => {
    const stored = line ? tryJson(line) : undefined;
    if (v.is(PromptSchema, stored)) return stored;
    if (v.is(NewerSchema, stored)) throw new UserError(`${file} was written by a newer skrt. Update skrt to go on.`);
    return [];
  });
}
