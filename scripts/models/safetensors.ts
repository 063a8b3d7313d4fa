import type { Matrix } from "./matrix";

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Matrices by the name of their layer, such as `layers.0.mlp.Wi`. */
export interface Weights {
  has(name: string): boolean;
  get(name: string): Matrix;
}

export function readSafetensors(file: Buffer): Weights {
  const start = 8 + Number(file.readBigUInt64LE());
  const entries: Record<string, Entry> = JSON.parse(file.toString("utf8", 8, start));
  function get(name: string): Matrix {
    const entry = entries[`${name}.weight`];
    if (entry?.dtype !== "BF16") throw new Error(`The weights have no bfloat16 tensor for ${name}.`);
    const [from, to] = entry.data_offsets;
    // A bfloat16 is the upper half of a float32.
    const bits = new Uint32Array((to - from) / 2);
    for (let at = 0; at < bits.length; at++) bits[at] = file.readUInt16LE(start + from + at * 2) << 16;
    const columns = entry.shape.at(-1) ?? 1;
    return { rows: bits.length / columns, columns, values: new Float32Array(bits.buffer) };
  }
  return { has: (name) => `${name}.weight` in entries, get };
}
