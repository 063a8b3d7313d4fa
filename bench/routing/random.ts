import { fingerprint } from "../../src/base/fingerprint";

/** Numbers from 0 to 1 that depend only on the seed. */
export function seeded(seed: string): () => number {
  let draws = 0;
  return () => (fingerprint(`${draws++} ${seed}`) % 1_000_003) / 1_000_003;
}

export function sample<T>(items: readonly T[], count: number, random: () => number): T[] {
  const rest = [...items];
  return Array.from({ length: Math.min(count, items.length) }, () =>
    rest.splice(Math.floor(random() * rest.length), 1),
  ).flat();
}
