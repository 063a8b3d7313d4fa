// What a report says about the hook's offers, and the words for it. It also runs in the browser.

import { count, formatNumber } from "../base/text";
import type { Outcome } from "../usage/offers/outcomes";

export interface OfferCounts {
  offers: number;
  /** This is null when the outcome of every offer is unknown. */
  taken: number | null;
  ignored: number;
  /** The offers whose outcome the history does not show. */
  unknown: number;
}

export interface OfferDay extends OfferCounts {
  start: number;
  prompts: number;
}

/** The counts are for all projects, since the hook first ran. */
export interface OffersReport extends OfferCounts {
  since: number;
  prompts: number;
  /** What parking took off the listing, once for each prompt. It is an estimate, and can be below zero. */
  tokensSaved: number;
  /** What the hook's replies added, counted in the same way. */
  tokensAdded: number;
  /** The last 30 days, oldest first. */
  days: OfferDay[];
  /** The installed skills that were offered in those days, the most often ignored first. */
  skills: (OfferCounts & { name: string; realPath: string })[];
  /** The newest comes first. `realPath` is absent for a skill that the agent does not find here. */
  latest: { at: number; name: string; realPath?: string; project: string; score: number; outcome: Outcome }[];
}

export const OUTCOME_LABELS: Record<Outcome, string> = {
  taken: "taken",
  ignored: "ignored",
  loaded: "already loaded",
  waiting: "not taken yet",
  unknown: "unknown",
};

/** One ignored offer says little about a skill. */
const OFTEN_IGNORED = 2;

/** Returns the skills that were ignored at least as often as they were taken. */
export function oftenIgnored({ skills }: OffersReport): OffersReport["skills"] {
  return skills.filter(({ ignored, taken }) => ignored >= Math.max(OFTEN_IGNORED, taken ?? 0));
}

/** Returns text such as "12 offers, 9 taken". */
export function offersAndTaken({ offers, taken, unknown }: OfferCounts): string {
  if (offers === 0) return "no offers";
  if (taken === null) return `${count(offers, "offer")}, unknown whether taken`;
  return `${count(offers, "offer")}, ${formatNumber(taken)} taken${unknown > 0 ? `, ${formatNumber(unknown)} unknown` : ""}`;
}

export function netSaving({ tokensSaved, tokensAdded }: OffersReport): number {
  return tokensSaved - tokensAdded;
}

/** Formats the size of an estimate to three significant digits. */
export function formatEstimate(tokens: number): string {
  return formatNumber(Number(Math.abs(tokens).toPrecision(3)));
}

/** Says how the net saving comes about. */
export function savingParts({ tokensSaved, tokensAdded }: OffersReport): string {
  const listing = `${formatEstimate(tokensSaved)} ${tokensSaved < 0 ? "more" : "fewer"} in listings`;
  return `${listing}, ${formatEstimate(tokensAdded)} added by the hook`;
}
