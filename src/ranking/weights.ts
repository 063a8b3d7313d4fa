import type { Family } from "./closeness";
import type { Features } from "./features";
import fitted from "./fitted.json";

export interface Weights {
  ranking: Features;
  suit: Features;
  need: Features;
}

export type WeightTable = Record<Family | "keywords", Weights>;

/** Made by `npm run fit`. */
export const WEIGHTS: WeightTable = fitted;
