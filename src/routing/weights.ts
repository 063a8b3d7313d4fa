import type { Family } from "./closeness";
import type { Features } from "./features";
import fitted from "./fitted.json";

export interface Weights {
  ranking: Features;
  confidence: Features;
  /** The mean vector of prompts that need no skill, for a bundled model. */
  ordinary?: number[];
}

export type WeightTable = Record<Family | "keywords", Weights>;

/** Made by `npm run fit`. */
export const WEIGHTS: WeightTable = fitted;
