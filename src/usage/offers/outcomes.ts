// Joins the record of offers with the agent's history: what came of each offer, and what each prompt saved.

import { FULL } from "../../agents/visibility";
import type { Host } from "../../base/host";
import { MINUTE_MS } from "../../base/time";
import { entryMatcher } from "../match-entry";
import { eachRow, type RecordedSkill, type StoredSession } from "../state";
import type { Usage } from "../usage";
import type { LoggedPrompt, OfferedSkill } from "./log";
import type { OfferRecord, Summary } from "./record";

/**
 * `taken`: the session loaded the skill after the offer. `ignored`: it did not. `loaded`: it had the skill already.
 * `waiting`: the agent may still be at work on that prompt. `unknown`: the history cannot tell.
 */
export type Outcome = "taken" | "ignored" | "loaded" | "waiting" | "unknown";

export interface ReviewedOffer extends OfferedSkill, Pick<LoggedPrompt, "at" | "project"> {
  outcome: Outcome;
}

export interface ReviewedPrompt extends Omit<LoggedPrompt, "offers" | "tokens"> {
  offers: ReviewedOffer[];
  /** How much smaller the listing was that went with this prompt. */
  tokensSaved: number;
  /** The hook's replies so far in the session, which the agent sends again with each prompt. */
  tokensAdded: number;
}

/** One use, with the skill as the agent called it. */
export interface DatedUse extends Pick<RecordedSkill, "name" | "path"> {
  at: number;
}

/** How long the newest prompt's offers wait for a load. */
const WAITING_MS = 10 * MINUTE_MS;
/** A saving is measured just after a session's first prompt, so one that is this much later still describes it. */
const MEASURED_WITHIN_MS = MINUTE_MS;

export function withOutcomes(
  host: Host,
  { prompts, summary }: OfferRecord,
  recorded: Usage["recorded"],
): ReviewedPrompt[] {
  const uses = usesById(recorded.subjects);
  const histories = new Map<number | undefined, StoredSession>(recorded.sessions.map((each) => [each.id, each]));
  const sessions = new Map<number | undefined, Pick<ReviewedPrompt, "tokensSaved" | "tokensAdded">>();
  return prompts.map((prompt, index) => {
    const { at, session, project, offers = [], tokens = 0 } = prompt;
    // An agent makes its listing once, so a session keeps the saving that it began with.
    const before = sessions.get(session) ?? { tokensSaved: savingAt(summary.savings, prompt), tokensAdded: 0 };
    const after = { ...before, tokensAdded: before.tokensAdded + tokens };
    if (session !== undefined) sessions.set(session, after);
    const isUnderWay = index === prompts.length - 1 && host.now() - at < WAITING_MS;
    const outcomeOf = (offer: OfferedSkill): Outcome => {
      const history = histories.get(session);
      if (!history || offer.inlined) return "unknown";
      const isOffered = entryMatcher(host, [{ ...offer, ...FULL, description: "", kind: "skill", scope: "user" }]);
      const loads = history.uses.flatMap((id) => uses.get(id) ?? []).filter(isOffered);
      if (loads.length > 0) return loads.some((load) => load.at >= at) ? "taken" : "loaded";
      return isUnderWay ? "waiting" : "ignored";
    };
    const reviewed = offers.map((offer) => ({ ...offer, at, project, outcome: outcomeOf(offer) }));
    return { at, session, project, offers: reviewed, ...after };
  });
}

export function usesById(subjects: readonly RecordedSkill[]): Map<number, DatedUse> {
  const found = new Map<number, DatedUse>();
  for (const { name, path, uses } of subjects) eachRow(uses, (id, at) => found.set(id, { name, path, at }));
  return found;
}

/** Returns the saving last measured in the prompt's project or, if none was, in any. */
function savingAt(savings: Summary["savings"], { at, project }: LoggedPrompt): number {
  const here = savings.filter((saving) => saving.project === project);
  const known = here.length > 0 ? here : savings;
  return (known.findLast((saving) => saving.at <= at + MEASURED_WITHIN_MS) ?? known[0])?.tokens ?? 0;
}
