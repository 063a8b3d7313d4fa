/** Fills part of `buffer` from a position in the file, and says how many bytes it got. */
export type ReadBytes = (buffer: Buffer, at: number, length: number, position: number) => number;

export const NEWLINE = 0x0a;
/** Several times the largest skill that any agent loads. Longer lines are pasted files and tool output. */
export const MAX_LINE_BYTES = 16 * 2 ** 20;
/** Small enough to stay in the processor's cache while it is searched for each marker. */
const BLOCK_BYTES = 2 ** 18;

let shared: Buffer | undefined;

/**
 * Yields whole lines in blocks, each valid until the next, and then any unfinished last line. A line over the limit
 * is yielded without its bytes. Memory is one buffer, of which only the part in use is ever touched.
 */
export function* lineBlocks(read: ReadBytes, from: number): Generator<{ bytes?: Buffer; start: number; end: number }> {
  shared ??= Buffer.allocUnsafeSlow(MAX_LINE_BYTES + BLOCK_BYTES);
  const buffer = shared;
  let start = from;
  let position = from;
  let buffered = 0;
  let tooLong = false;
  for (;;) {
    const got = read(buffer, buffered, BLOCK_BYTES, position);
    if (got === 0) break;
    const fresh = buffer.subarray(buffered, buffered + got);
    const newline = tooLong ? fresh.indexOf(NEWLINE) : fresh.lastIndexOf(NEWLINE);
    if (newline < 0) {
      position += got;
      tooLong ||= buffered + got > MAX_LINE_BYTES;
      buffered = tooLong ? 0 : buffered + got;
      continue;
    }
    const end = position + newline + 1;
    yield { bytes: tooLong ? undefined : buffer.subarray(0, buffered + newline + 1), start, end };
    buffered = tooLong ? 0 : fresh.copy(buffer, 0, newline + 1);
    position = end + buffered;
    start = end;
    tooLong = false;
  }
  if (position > start) yield { bytes: tooLong ? undefined : buffer.subarray(0, buffered), start, end: position };
}
