import type { Entry } from "../agents/listing";
import { sum } from "../base/collections";
import { type Host, shortPath } from "../base/host";
import { entryMatcher } from "../usage/match-entry";
import type { ReviewedPrompt } from "../usage/offers/outcomes";
import { type OfferReview, type Totals, totalsBySkill } from "../usage/offers/review";
import type { OfferCounts, OfferDay, OffersReport } from "./offers-report";

const DAYS_SHOWN = 30;
const OFFERS_SHOWN = 20;
const NO_OFFERS: OfferCounts = { offers: 0, taken: 0, ignored: 0, unknown: 0 };

/** Returns what the hook has done for one agent, in all and for each of its entries. */
export function reportOffers(
  host: Host,
  { totals, recent }: OfferReview,
  entries: readonly Entry[],
): { report: OffersReport | null; of(entry: Entry): OfferCounts } {
  if (!totals || totals.since === null) return { report: null, of: () => NO_OFFERS };
  const entryFor = entryMatcher(host, totals.skills.length > 0 ? entries : []);
  const byEntry = (skills: Totals["skills"]) => {
    const groups = new Map<Entry | undefined, Totals["skills"]>();
    for (const skill of skills) {
      const entry = entryFor(skill);
      groups.set(entry, [...(groups.get(entry) ?? []), skill]);
    }
    return groups;
  };
  const days = lastDays(host.now(), recent);
  const offers = recent.flatMap((prompt) => (prompt.at >= (days[0]?.start ?? 0) ? prompt.offers : []));
  const skills = [...byEntry(totalsBySkill(offers))].flatMap(([entry, members]) =>
    entry ? { name: entry.name, realPath: entry.realPath, ...addUp(members) } : [],
  );
  const report: OffersReport = {
    since: totals.since,
    prompts: totals.prompts,
    ...addUp(totals.skills),
    tokensSaved: totals.tokensSaved,
    tokensAdded: totals.tokensAdded,
    days,
    skills: skills.sort((a, b) => b.ignored - a.ignored || b.offers - a.offers),
    latest: offers
      .toSorted((a, b) => b.at - a.at)
      .slice(0, OFFERS_SHOWN)
      .map((offer) => {
        const { at, name, score, outcome } = offer;
        return {
          at,
          name,
          score,
          outcome,
          project: shortPath(host, offer.project),
          realPath: entryFor(offer)?.realPath,
        };
      }),
  };
  const allTime = new Map([...byEntry(totals.skills)].map(([entry, members]) => [entry, addUp(members)]));
  return { report, of: (entry) => allTime.get(entry) ?? NO_OFFERS };
}

function addUp(skills: Totals["skills"]): OfferCounts {
  const total = (key: keyof OfferCounts) => sum(skills, (skill) => skill[key]);
  const [offers, unknown] = [total("offers"), total("unknown")];
  return {
    offers,
    taken: offers > 0 && unknown === offers ? null : total("taken"),
    ignored: total("ignored"),
    unknown,
  };
}

/** Days follow the local calendar, oldest first. */
function lastDays(now: number, prompts: readonly ReviewedPrompt[]): OfferDay[] {
  const today = new Date(now);
  const startOf = (index: number) =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + index - DAYS_SHOWN + 1).getTime();
  return Array.from({ length: DAYS_SHOWN }, (_, index) => {
    const [start, end] = [startOf(index), startOf(index + 1)];
    const ofDay = prompts.filter(({ at }) => at >= start && at < end);
    return { start, prompts: ofDay.length, ...addUp(totalsBySkill(ofDay.flatMap(({ offers }) => offers))) };
  });
}
