import { sum } from "../base/collections";
import type { Pack } from "../cache/pack";

/**
 * Unit vectors row after row, each under a key. A dimension takes one byte, which moves a cosine by about 0.001 and
 * quarters what a query reads.
 */
export type VectorTable = { keys: Float64Array; values: Int8Array; scales: Float32Array };

export const EMPTY_TABLE = joinTables([]);

export function tableOf(key: number, vector: Float32Array): VectorTable {
  const scale = vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127;
  const values = Int8Array.from(vector, (value) => Math.round(value / scale));
  return { keys: Float64Array.of(key), values, scales: Float32Array.of(scale) };
}

export function tableIn(pack: Pack): VectorTable {
  return {
    keys: pack.numbers("keys", Float64Array),
    values: pack.numbers("values", Int8Array),
    scales: pack.numbers("scales", Float32Array),
  };
}

/** An empty table has none. */
export function dimensionsOf({ keys, values }: VectorTable): number {
  return values.length / keys.length || 0;
}

export function rowOf(table: VectorTable, row: number): VectorTable {
  const dimensions = dimensionsOf(table);
  return {
    keys: table.keys.subarray(row, row + 1),
    values: table.values.subarray(row * dimensions, (row + 1) * dimensions),
    scales: table.scales.subarray(row, row + 1),
  };
}

export function joinTables(tables: readonly VectorTable[]): VectorTable {
  function joined<T extends VectorTable[keyof VectorTable]>(
    column: keyof VectorTable,
    Type: new (length: number) => T,
  ) {
    const all = new Type(sum(tables, (table) => table[column].length));
    let at = 0;
    for (const table of tables) {
      all.set(table[column], at);
      at += table[column].length;
    }
    return all;
  }
  return {
    keys: joined("keys", Float64Array),
    values: joined("values", Int8Array),
    scales: joined("scales", Float32Array),
  };
}

export function dotRow(vector: Float32Array, { values, scales }: VectorTable, row: number): number {
  const start = row * vector.length;
  let total = 0;
  for (let at = 0; at < vector.length; at++) total += (vector[at] as number) * (values[start + at] as number);
  return total * (scales[row] as number);
}
