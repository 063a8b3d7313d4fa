import { type Matrix, rowsOf } from "./matrix";

/**
 * Rounds to 8 bits, with one scale for each row. An x64 processor without VNNI adds the products of two neighbouring
 * weights in 16 bits, and clips. So each pair's sum is kept within 128, where no input can overflow.
 */
export function quantizeRows(matrix: Matrix) {
  const scales = Float32Array.from(rowsOf(matrix), (row) => {
    const peak = row.reduce(
      (most, value, at) => Math.max(most, Math.abs(value), Math.abs(value + (row[at ^ 1] ?? 0))),
      0,
    );
    return peak / 127 || 1;
  });
  const values = matrix.values.map((value, at) => Math.round(value / (scales[Math.floor(at / matrix.columns)] ?? 1)));
  return { codes: { ...matrix, values }, scales };
}

/** Rounds to 4 bits, two to a byte and with 8 for zero, with one scale for each block. */
export function quantizeBlocks(values: Float32Array, blockSize: number) {
  const codes = new Uint8Array(values.length / 2);
  const scales = new Float32Array(values.length / blockSize);
  for (let block = 0; block < scales.length; block++) {
    const start = block * blockSize;
    let peak = 0;
    for (const value of values.subarray(start, start + blockSize)) if (Math.abs(value) > Math.abs(peak)) peak = value;
    // There is one more step below zero than above it, so the peak goes there, whatever its sign.
    const scale = peak / -8 || 1;
    const code = (at: number) => Math.min(Math.round((values[at] ?? 0) / scale), 7) + 8;
    scales[block] = scale;
    for (let at = start; at < start + blockSize; at += 2) codes[at / 2] = code(at) | (code(at + 1) << 4);
  }
  return { codes, scales };
}
