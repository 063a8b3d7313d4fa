import type { ListingAdapter } from "../listing";

export const listing: ListingAdapter = {
  inventory: () => ({ entries: [], roots: [], plugins: [], problems: [] }),
  renderer: () => {
    throw new Error("Not built yet");
  },
};
