import fitted from "./intent-probes.json";

/** What kind of text a request is, whichever skills are installed. Each value is about 0 for no and 1 for yes. */
export interface Intent {
  /** It sets a task of its own, as opposed to a remark in the middle of other work. */
  standalone: number;
  /** It is like the prompts of real sessions that needed some skill. */
  needsSkill: number;
}

/** Each is a weight for every dimension of a request's vector, and then a constant. */
export type Probes = Record<keyof Intent, number[]>;

/** `npm run fit` makes them for the bundled models, by name. */
export const PROBES: Partial<Record<string, Probes>> = fitted;

export function intentOf(vector: Float32Array, { standalone, needsSkill }: Probes): Intent {
  const read = (probe: number[]) =>
    vector.reduce((total, value, at) => total + value * (probe[at] ?? 0), probe.at(-1) ?? 0);
  return { standalone: read(standalone), needsSkill: read(needsSkill) };
}
