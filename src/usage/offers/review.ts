import { sum } from "../../base/collections";
import { messageOf, type Problem } from "../../base/errors";
import type { Host } from "../../base/host";
import { DAY_MS } from "../../base/time";
import type { Usage } from "../usage";
import { dayOf, offersPath } from "./log";
import { type ReviewedOffer, type ReviewedPrompt, withOutcomes } from "./outcomes";
import { type OfferRecord, readRecord, type Summary, updateSummary } from "./record";

export type Totals = Omit<Summary, "format" | "through" | "savings">;

export interface OfferReview {
  /** The totals since the hook first ran. They are absent if it never has, or if there is a `problem`. */
  totals?: Totals;
  /** The prompts that the log still holds one by one, oldest first. */
  recent: ReviewedPrompt[];
  problem?: Problem;
}

/** This is a little over the 30 days that reports show, whatever the time zone. */
const DAYS_KEPT = 32;
const SAVINGS_KEPT = 500;

/**
 * Says what came of an agent's offers, and keeps its record small by adding old days to the summary.
 * `measureSaving` gives the tokens that parking now takes off the listing in this project.
 */
export async function reviewOffers(
  host: Host,
  agent: string,
  recorded: Usage["recorded"],
  measureSaving?: () => number,
): Promise<OfferReview> {
  let record: OfferRecord | undefined;
  try {
    record = readRecord(host, agent);
  } catch (error) {
    return { recent: [], problem: { path: offersPath(host, agent), message: messageOf(error) } };
  }
  if (!record) return { recent: [] };
  const saving = measureSaving?.();
  const summary = withSaving(host, record.summary, saving);
  const recent = withOutcomes(host, { ...record, summary }, recorded);
  const firstKept = dayOf(host.now() - DAYS_KEPT * DAY_MS);
  const old = recent.filter(({ at }) => dayOf(at) < firstKept);
  if (old.length > 0 || summary !== record.summary) {
    // The figures are right even if they cannot be saved, as in a sandbox.
    await updateSummary(host, agent, (stored) => withPrompts(withSaving(host, stored, saving), old)).catch(() => {});
  }
  return { totals: withPrompts(summary, recent), recent };
}

/** Adds offers to each skill's totals. */
export function totalsBySkill(offers: readonly ReviewedOffer[], earlier: Totals["skills"] = []): Totals["skills"] {
  const skills = new Map(earlier.map((skill) => [skill.realPath, { ...skill }]));
  for (const { name, path, realPath, outcome } of offers) {
    const skill = skills.get(realPath) ?? { name, path, realPath, offers: 0, taken: 0, ignored: 0, unknown: 0 };
    skills.set(realPath, skill);
    skill.offers++;
    if (outcome === "taken" || outcome === "ignored" || outcome === "unknown") skill[outcome]++;
  }
  return [...skills.values()];
}

function withSaving(host: Host, summary: Summary, tokens: number | undefined): Summary {
  const last = summary.savings.findLast(({ project }) => project === host.cwd);
  if (tokens === undefined || tokens === last?.tokens) return summary;
  const savings = [...summary.savings, { at: host.now(), project: host.cwd, tokens }];
  return { ...summary, savings: savings.slice(-SAVINGS_KEPT) };
}

/** Leaves out the prompts that another process has added already. */
function withPrompts(summary: Summary, prompts: readonly ReviewedPrompt[]): Summary {
  const added = prompts.filter(({ at }) => dayOf(at) > summary.through);
  const [first, last] = [added[0], added.at(-1)];
  if (!first || !last) return summary;
  return {
    ...summary,
    through: dayOf(last.at),
    since: summary.since ?? first.at,
    prompts: summary.prompts + added.length,
    tokensSaved: summary.tokensSaved + sum(added, ({ tokensSaved }) => tokensSaved),
    tokensAdded: summary.tokensAdded + sum(added, ({ tokensAdded }) => tokensAdded),
    skills: totalsBySkill(
      added.flatMap(({ offers }) => offers),
      summary.skills,
    ),
  };
}
