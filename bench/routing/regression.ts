import { sum } from "../../src/base/collections";
import type { Features } from "../../src/ranking/features";

/** Some options, of which at least one is right. */
export interface Choice {
  options: Features[];
  right: boolean[];
  weight: number;
}

/** Keeps a weight near zero where the data says little. It applies to features scaled to a spread of 1. */
const RIDGE = 2;
const STEPS = 30;
/** An option that is less likely than this adds too little to the curvature to be worth the time. */
const NEGLIGIBLE = 2e-3;

/** A yes-or-no question is a choice between its features and none. */
export function yesOrNo(features: Features, yes: boolean, weight: number): Choice {
  return { options: [features, {}], right: [yes, !yes], weight };
}

/** The weights under which a softmax over each choice's options is likeliest to pick a right one, by Newton's method. */
export function fitChoices(
  choices: readonly Choice[],
  start: Features = {},
  reads = (_feature: string) => true,
): Features {
  const names = Object.keys(choices[0]?.options[0] ?? {}).filter(reads);
  const size = names.length;
  const rows = choices.map(({ options }) => options.map((option) => toVector(option, names)));
  const firsts = rows.flatMap((options) => options.slice(0, 1));
  const ridge = variances(firsts, size).map((variance) => RIDGE * (variance || 1e-3));
  const weights = toVector(start, names);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight, at) => weight * (ridge[at] as number));
    const curvature = Array.from(ridge, (value, i) => new Float64Array(size).with(i, value));
    for (const [at, choice] of choices.entries()) addDerivatives(choice, rows[at] ?? [], weights, gradient, curvature);
    const move = solve(curvature, gradient);
    const length = Math.sqrt(
      move.reduce((total, value, at) => total + (value ** 2 * (ridge[at] as number)) / RIDGE, 0),
    );
    addTo(weights, move, -1 / Math.max(length / 3, 1));
    if (length < 0.05) break;
  }
  const fitted = names.map((name, at) => [name, weights[at] ?? 0] as const);
  return Object.fromEntries(fitted.filter(([, weight]) => Math.abs(weight) > 1e-6));
}

/** The weights, and then the constant, of the linear function of a vector that comes nearest to the values. */
export function fitLine(points: readonly { vector: Float32Array; value: number }[]): number[] {
  const size = (points[0]?.vector.length ?? 0) + 1;
  const products = Array.from({ length: size }, (_, i) => new Float64Array(size).with(i, RIDGE));
  const target = new Float64Array(size);
  for (const { vector, value } of points) {
    const row = new Float64Array(size).fill(1);
    row.set(vector);
    addTo(target, row, value);
    for (let i = 0; i < size; i++) addTo(products[i] as Float64Array, row, row[i] as number, i + 1);
  }
  return [...solve(products, target)];
}

/** Adds one choice's part to the gradient, and to the lower triangle of the curvature. */
function addDerivatives(
  { right, weight }: Choice,
  options: readonly Float64Array[],
  weights: Float64Array,
  gradient: Float64Array,
  curvature: readonly Float64Array[],
): void {
  const logits = options.map((option) => inner(option, weights));
  const chances = softmax(logits);
  const wanted = softmax(logits.map((logit, at) => (right[at] ? logit : Number.NEGATIVE_INFINITY)));
  const mean = new Float64Array(weights.length);
  for (let at = 0; at < options.length; at++) {
    addTo(mean, options[at] as Float64Array, chances[at] as number);
    addTo(gradient, options[at] as Float64Array, weight * ((chances[at] as number) - (wanted[at] as number)));
  }
  for (let at = 0; at < options.length; at++) {
    const chance = chances[at] as number;
    if (chance * (1 - chance) < NEGLIGIBLE) continue;
    const offset = (options[at] as Float64Array).slice();
    addTo(offset, mean, -1);
    for (let i = 0; i < offset.length; i++)
      addTo(curvature[i] as Float64Array, offset, weight * chance * (offset[i] as number), i + 1);
  }
}

function variances(rows: readonly Float64Array[], size: number): Float64Array {
  return new Float64Array(size).map((_, at) => {
    const mean = sum(rows, (row) => row[at] as number) / rows.length;
    return sum(rows, (row) => ((row[at] as number) - mean) ** 2) / rows.length;
  });
}

function softmax(logits: readonly number[]): number[] {
  const highest = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

function toVector(features: Features, names: readonly string[]): Float64Array {
  const vector = new Float64Array(names.length);
  for (let at = 0; at < names.length; at++) vector[at] = features[names[at] as string] ?? 0;
  return vector;
}

function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += (a[at] as number) * (b[at] as number);
  return total;
}

function addTo(target: Float64Array, source: Float64Array, factor: number, length = target.length): void {
  for (let at = 0; at < length; at++) target[at] = (target[at] as number) + factor * (source[at] as number);
}

/** Gauss-Jordan elimination on a symmetric matrix, given as its lower triangle. It is positive definite, so no pivot is zero. */
function solve(lower: readonly Float64Array[], target: Float64Array): Float64Array {
  const rows = lower.map((row, i) =>
    Float64Array.of(...row.map((value, j) => (j <= i ? value : (lower[j]?.[i] ?? 0))), target[i] ?? 0),
  );
  for (const [at, pivot] of rows.entries()) {
    for (const row of rows) if (row !== pivot) addTo(row, pivot, -(row[at] ?? 0) / (pivot[at] ?? 1));
  }
  return Float64Array.from(rows, (row, at) => (row.at(-1) ?? 0) / (row[at] ?? 1));
}
