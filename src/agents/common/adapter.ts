import type { ListingAdapter } from "../listing";

export function listingAdapter(
  renderer: ListingAdapter["renderer"],
  discovery: ListingAdapter["discovery"],
): ListingAdapter {
  return { renderer, discovery, inventory: async (context) => (await discovery()).inventory(context) };
}
