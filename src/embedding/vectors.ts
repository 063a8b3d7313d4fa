import { sum } from "../base/collections";

/** Nothing for values that point nowhere: all zero, or not finite. */
export function unitVector(values: Float32Array | readonly number[]): Float32Array | undefined {
  let squares = 0;
  for (const value of values) squares += value * value;
  const length = Math.sqrt(squares);
  return length > 0 && length < Infinity ? Float32Array.from(values, (value) => value / length) : undefined;
}

export function meanVector(vectors: readonly Float32Array[]): Float32Array {
  return Float32Array.from(vectors[0] ?? [], (_, at) => sum(vectors, (vector) => vector[at] ?? 0) / vectors.length);
}
