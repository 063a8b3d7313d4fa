import { sum } from "../../base/collections";
import { type Element, elementListing } from "../common/element-listing";
import type { Entry, Inventory, Listing } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { copyKey, inListingOrder } from "./order";

/** This is 2% of the window that Cursor assumes by default, at four characters a token. */
const BUDGET_CHARACTERS = 16_000;
/** The instructions around the entries count against the budget, and so does the line that counts those left out. */
const FRAME_CHARACTERS = 700;
const LEFT_OUT_NOTICE_CHARACTERS = 250;
const SEPARATOR = "\n\n";
/** The range of the one cap that all descriptions share. */
const CAP = { least: 24, most: 480 };
/** Descriptions are dropped and never shortened unless one of them is longer than this. */
const WORTH_SHORTENING = 80;
/** These keep their descriptions whatever the budget. */
const PROTECTED = ["canvas", "env-setup"];
const ESTIMATE =
  "Cursor applies its budget on its servers, so this is an estimate, for a window of 200,000 tokens and with third-party skills on.";

export const listing = listingAdapter(
  (_context, inventory) => (entries) => render(entries, inventory),
  () => import("./inventory"),
);

function render(entries: readonly Entry[], inventory: Inventory): Listing {
  const elements = fitToBudget(listedCopies(inListingOrder(entries, inventory), inventory));
  const text = elements.map(sentText).filter(Boolean).join(SEPARATOR);
  const budget = { characters: BUDGET_CHARACTERS };
  const estimate = elementListing(entries, elements, { text, budget, estimate: ESTIMATE });
  for (const row of estimate.rows)
    if (row.shown === "full" && !row.entry.description) Object.assign(row, { shown: "name", reason: "unreadable" });
  return estimate;
}

/**
 * A what-if listing adds a skill to several folders without knowing which copy wins, so the first in order is taken.
 */
function listedCopies(ordered: readonly Entry[], inventory: Inventory): Entry[] {
  const known = new Set(inventory.entries.map(({ path }) => path));
  const added = new Set(ordered.filter((entry) => !known.has(entry.path) && isListed(entry)).map(copyKey));
  return ordered.filter((entry) => (known.has(entry.path) ? isListed(entry) : added.delete(copyKey(entry))));
}

/**
 * Cursor sends everything if it fits. Otherwise it tries one cap on all descriptions, then paths alone, then fewer
 * skills.
 */
function fitToBudget(entries: readonly Entry[]): Element[] {
  const whole = entries.map((entry): Element => ({ entry, text: elementText(entry, entry.description) }));
  const room = BUDGET_CHARACTERS - FRAME_CHARACTERS;
  if (sizeOf(whole) <= room) return whole;
  const cappedAt = (cap: number) => whole.map((element) => capped(element, cap));

  const isWorthShortening = entries.some(({ description }) => description.length > WORTH_SHORTENING);
  if (isWorthShortening && sizeOf(cappedAt(CAP.least)) <= room) {
    let [fits, tooLong] = [CAP.least, CAP.most + 1];
    while (tooLong - fits > 1) {
      const middle = (fits + tooLong) >> 1;
      if (sizeOf(cappedAt(middle)) <= room) fits = middle;
      else tooLong = middle;
    }
    return cappedAt(fits);
  }

  const paths = cappedAt(0);
  let excess = sizeOf(paths) - room;
  if (excess > 0) excess += LEFT_OUT_NOTICE_CHARACTERS;
  for (const element of paths.toReversed()) {
    if (excess <= 0) break;
    if (PROTECTED.includes(element.entry.name)) continue;
    excess -= sizeOf([element]);
    element.reduced = { shown: "absent", text: "" };
  }
  return paths;
}

function capped(element: Element, cap: number): Element {
  const { entry } = element;
  if (entry.description.length <= cap || PROTECTED.includes(entry.name)) return { ...element };
  const start = cap > 0 ? `${entry.description.slice(0, cap - "...".length).trimEnd()}...` : "";
  return {
    ...element,
    reduced: { shown: start ? "cut" : "name", text: elementText(entry, start), description: start || undefined },
  };
}

function elementText({ path }: Entry, description: string): string {
  const opening = `<agent_skill fullPath="${path}"`;
  return description ? `${opening}>${description.trim()}</agent_skill>` : `${opening} />`;
}

function sentText({ reduced, text }: Element): string {
  return reduced?.text ?? text;
}

function sizeOf(elements: readonly Element[]): number {
  return sum(elements, (element) => sentText(element).length + SEPARATOR.length);
}
