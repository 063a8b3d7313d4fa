import type { Pack } from "../cache/pack";

/** A vector with one byte a dimension, which moves a cosine by about 0.001 and quarters what a query reads. */
export interface ByteVector {
  values: Int8Array;
  scale: number;
}

/** Many such vectors, row after row. */
export type ByteRows = { values: Int8Array; scales: Float32Array };

export function toBytes(vector: Float32Array): ByteVector {
  const scale = vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127;
  return { scale, values: Int8Array.from(vector, (value) => Math.round(value / scale)) };
}

export function toRows(vectors: readonly ByteVector[]): ByteRows {
  const dimensions = vectors[0]?.values.length ?? 0;
  const values = new Int8Array(vectors.length * dimensions);
  for (const [row, vector] of vectors.entries()) values.set(vector.values, row * dimensions);
  return { values, scales: Float32Array.from(vectors, ({ scale }) => scale) };
}

export function rowsIn(pack: Pack): ByteRows {
  return { values: pack.numbers("values", Int8Array), scales: pack.numbers("scales", Float32Array) };
}

export function dotRow(vector: Float32Array, { values, scales }: ByteRows, row: number): number {
  const start = row * vector.length;
  let sum = 0;
  for (let at = 0; at < vector.length; at++) sum += (vector[at] as number) * (values[start + at] as number);
  return sum * (scales[row] as number);
}
