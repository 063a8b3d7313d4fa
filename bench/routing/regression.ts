import type { Features } from "../../src/ranking/features";

/** Some options, of which at least one is right. A yes-or-no question is a choice between its features and none. */
export interface Choice {
  options: Features[];
  right: boolean[];
  weight: number;
}

/** Keeps a weight near zero where the data says little. It applies to features scaled to a spread of 1. */
const RIDGE = 1;
const STEPS = 30;

/** The weights under which a softmax over each choice's options is likeliest to pick a right one. Newton's method. */
export function fitChoices(choices: readonly Choice[]): Features {
  const spreads = spreadsOf(choices);
  const names = [...spreads.keys()];
  const rows = choices.map((choice) => ({
    ...choice,
    options: choice.options.map((option) => names.map((name) => (option[name] ?? 0) / (spreads.get(name) ?? 1))),
  }));
  let weights = names.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => RIDGE * weight);
    const curvature = names.map((_, i) => names.map((_, j) => (i === j ? RIDGE : 0)));
    for (const { options, right, weight } of rows) {
      const logits = options.map((option) => inner(option, weights));
      const chances = softmax(logits);
      const wanted = softmax(logits.map((logit, at) => (right[at] ? logit : Number.NEGATIVE_INFINITY)));
      const mean = names.map(() => 0);
      for (const [at, option] of options.entries()) {
        const chance = chances[at] ?? 0;
        addTo(mean, option, chance);
        addTo(gradient, option, weight * (chance - (wanted[at] ?? 0)));
        if (chance > 1e-4)
          for (const [i, row] of curvature.entries()) addTo(row, option, weight * chance * (option[i] ?? 0));
      }
      for (const [i, row] of curvature.entries()) addTo(row, mean, -weight * (mean[i] ?? 0));
    }
    const move = solve(curvature, gradient);
    const length = Math.hypot(...move);
    weights = weights.map((weight, at) => weight - (move[at] ?? 0) / Math.max(length / 1.5, 1));
    if (length < 0.01) break;
  }
  return Object.fromEntries(names.map((name, at) => [name, (weights[at] ?? 0) / (spreads.get(name) ?? 1)]));
}

/** Each feature's root mean square. One that is always zero is left out. */
function spreadsOf(choices: readonly Choice[]): Map<string, number> {
  const options = choices.flatMap((choice) => choice.options);
  const spreads = Object.keys(options[0] ?? {}).map(
    (name) =>
      [name, Math.sqrt(options.reduce((sum, option) => sum + (option[name] ?? 0) ** 2, 0) / options.length)] as const,
  );
  return new Map(spreads.filter(([, spread]) => spread > 0));
}

function softmax(logits: readonly number[]): number[] {
  const highest = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

function inner(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}

function addTo(target: number[], source: readonly number[], factor: number): void {
  for (let at = 0; at < target.length; at++) target[at] = (target[at] as number) + factor * (source[at] as number);
}

/** Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero. */
function solve(matrix: readonly number[][], target: readonly number[]): number[] {
  const rows = matrix.map((row, at) => [...row, target[at] ?? 0]);
  for (const [at, pivot] of rows.entries()) {
    for (const row of rows) if (row !== pivot) addTo(row, pivot, -(row[at] ?? 0) / (pivot[at] ?? 1));
  }
  return rows.map((row, at) => (row.at(-1) ?? 0) / (row[at] ?? 1));
}
