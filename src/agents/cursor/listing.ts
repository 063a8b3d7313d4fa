import { type Element, elementListing } from "../common/element-listing";
import type { Entry, Listing } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";

const ESTIMATE = "An estimate from Cursor's documentation. It shortens a long listing at a size that is not published.";

export const listing = listingAdapter(
  () => render,
  () => import("./inventory"),
);

function render(entries: readonly Entry[]): Listing {
  const elements = entries
    .filter(isListed)
    .map(
      (entry): Element => ({ entry, text: `<agent_skill fullPath="${entry.path}">${entry.description}</agent_skill>` }),
    );
  const estimate = elementListing(entries, elements, { estimate: ESTIMATE });
  for (const row of estimate.rows) if (row.shown === "full" && !row.entry.description) row.shown = "name";
  return estimate;
}
