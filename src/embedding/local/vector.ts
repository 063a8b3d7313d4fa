import { unitVector } from "../vectors";

/** Which token's state stands for the text. */
export type Pooling = "first" | "mean" | "last";

/** One row for each token, or a single row when the graph does its own pooling. */
export interface States {
  data: Float32Array;
  dims: readonly number[];
}

export function toVector({ data, dims }: States, pooling: Pooling): Float32Array {
  const width = dims.at(-1) ?? 0;
  const rows = { first: data.subarray(0, width), last: data.subarray(-width), mean: data }[pooling];
  const sum = new Float32Array(width);
  for (let at = 0; at < rows.length; at++) sum[at % width] = (sum[at % width] ?? 0) + (rows[at] ?? 0);
  const vector = unitVector(sum);
  if (!vector) throw new Error("its output is not a vector.");
  return vector;
}
