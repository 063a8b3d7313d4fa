/** A matrix, row after row. A vector is one row. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Gives a function from a tensor's name to its values. */
export function readSafetensors(file: Buffer): (name: string) => Matrix {
  const start = 8 + Number(file.readBigUInt64LE());
  const entries: Record<string, Entry> = JSON.parse(file.toString("utf8", 8, start));
  return (name) => {
    const entry = entries[name];
    if (entry?.dtype !== "BF16") throw new Error(`The weights have no bfloat16 tensor ${name}.`);
    const [from, to] = entry.data_offsets;
    // A bfloat16 is the upper half of a float32.
    const bits = new Uint32Array((to - from) / 2);
    for (let at = 0; at < bits.length; at++) bits[at] = file.readUInt16LE(start + from + at * 2) << 16;
    const columns = entry.shape.at(-1) ?? 1;
    return { rows: bits.length / columns, columns, values: new Float32Array(bits.buffer) };
  };
}

/** Rounds each block of values to `bits` bits around the middle of their range, with one scale for the block. */
export function quantize(values: Float32Array, bits: 4 | 8, blockSize: number) {
  const middle = 2 ** (bits - 1);
  const codes = new Uint8Array((values.length * bits) / 8);
  const scales = new Float32Array(values.length / blockSize);
  for (let block = 0; block < scales.length; block++) {
    const start = block * blockSize;
    let peak = 0;
    for (const value of values.subarray(start, start + blockSize)) if (Math.abs(value) > Math.abs(peak)) peak = value;
    // There is one more step below the middle than above it, so the peak goes there, whatever its sign.
    const scale = peak / -middle || 1;
    scales[block] = scale;
    for (let at = start; at < start + blockSize; at++) {
      const code = Math.min(Math.round((values[at] ?? 0) / scale), middle - 1) + middle;
      const byte = (at * bits) >> 3;
      codes[byte] = (codes[byte] ?? 0) | (code << ((at * bits) & 7));
    }
  }
  return { codes, scales };
}
