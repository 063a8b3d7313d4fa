import type { ListingAdapter } from "../listing";

export const listing: ListingAdapter = {
  walk: { depth: 1, nested: false },
  read: (_, name) => ({ name, description: "", faults: [], loads: true }),
  inventory: () => ({ entries: [], roots: [], plugins: [], problems: [] }),
  renderer: () => {
    throw new Error("Not built yet");
  },
};
