import { count, formatNumber } from "../../base/text";
import type { OffersReport, SkillRow } from "../../library/display";
import {
  ago,
  formatDay,
  formatEstimate,
  netSaving,
  OUTCOME_LABELS,
  offersAndTaken,
  oftenIgnored,
  savingParts,
} from "../../library/display";
import type { Column, Layout } from "./layout";

const MAX_LISTED = 5;

export const OFFERS_COLUMN: Column<SkillRow> = {
  title: "Offers taken",
  text: ({ offered: { offers, taken } }) =>
    offers === 0 ? "" : `${taken === null ? "?" : formatNumber(taken)} of ${formatNumber(offers)}`,
  right: true,
  dropOrder: 2,
};

/** Writes what the hook has done for one agent. */
export function writeOffers(out: Layout, offers: OffersReport, now: number): void {
  const net = netSaving(offers);
  const tokens = `about ${formatEstimate(net)} tokens`;
  out.blank();
  out.paragraph(
    `Since ${formatDay(offers.since, now)} the hook received ${count(offers.prompts, "prompt")}: ${offersAndTaken(offers)}.`,
  );
  out.paragraph(`${net < 0 ? `That cost ${tokens}` : `Saved ${tokens}`}: ${savingParts(offers)}.`, {
    tone: net > 0 ? "green" : undefined,
  });
  const ignored = oftenIgnored(offers)
    .slice(0, MAX_LISTED)
    .map((skill) => `${skill.name} (${formatNumber(skill.ignored)} of ${formatNumber(skill.offers)})`);
  if (ignored.length > 0) out.paragraph(`Most often ignored in the last 30 days: ${ignored.join(", ")}.`);
  if (offers.latest.length > 0) out.paragraph("Latest offers:");
  for (const { name, score, outcome, at, project } of offers.latest.slice(0, MAX_LISTED))
    out.paragraph(`${name}, score ${score}, ${ago(at, now)} in ${project}: ${OUTCOME_LABELS[outcome]}`, {
      lead: "  - ",
    });
}
