/**
 * The bytes of a pack: a JSON header, a checksum for each block of the body, and the body. Every byte is checked before
 * it is used, and checking by block lets a reader load a few rows of a large file.
 */

import { ChunkedBytes } from "./chunked-bytes";

/** Reads a range of a file's bytes, or throws `DamagedPack`. */
export type ReadBytes = (start: number, length: number) => Buffer;

/** The offset and length of each section in the body, in bytes. */
export type SectionPlaces = Record<string, [number, number]>;

/** A section holds text, numbers, or rows of either that can be read one at a time. Rows may be made as they are written. */
export type Section = Content | Iterable<Content>;
type Content = string | ArrayBufferView;

export class DamagedPack extends Error {
  constructor() {
    super("A cache file is damaged.");
  }
}

const HEADER_BYTES = 2048;
/** A read costs at least this much checking. Halving it doubles the table of checksums, which every reader loads. */
const BLOCK_BYTES = 2048;
/** Sections start at multiples of this, which suits every kind of typed array. */
const ALIGNMENT = 8;
/** The header's last four bytes hold the checksum of the rest of it and of the table. */
const HEADER_CHECKSUM_AT = HEADER_BYTES - 4;

/** Makes the bytes of a pack. It copies each section as it is added, so the caller need not keep them all. */
export class PackEncoder {
  private readonly places: SectionPlaces = {};
  private readonly body = new ChunkedBytes(128 * BLOCK_BYTES);

  /** The offsets of a section's rows go into a section `NAME.ends`. */
  add(sections: Record<string, Section>): this {
    for (const [name, section] of Object.entries(sections)) {
      if (typeof section === "string" || ArrayBuffer.isView(section)) this.addRows(name, [section]);
      else this.addRows(`${name}.ends`, [new Uint32Array(this.addRows(name, section))]);
    }
    return this;
  }

  /** Returns the file in pieces, and a reader of its body. */
  finish(): { file: Buffer[]; places: SectionPlaces; readBody: ReadBytes } {
    const { places, body } = this;
    const text = JSON.stringify({ places, bodyBytes: body.length });
    if (Buffer.byteLength(text) > HEADER_CHECKSUM_AT) throw new Error("A pack has too many sections for its header.");
    const chunks = body.filledChunks();
    const table = Buffer.alloc(tableBytes(body.length));
    wordsOf(table).set(chunks.flatMap(blockChecksums));
    const header = Buffer.alloc(HEADER_BYTES, " ");
    header.write(text);
    header.writeInt32LE(headerChecksum(header, table), HEADER_CHECKSUM_AT);
    return { file: [header, table, ...chunks], places, readBody: (start, length) => body.read(start, length) };
  }

  private addRows(name: string, rows: Iterable<Content>): number[] {
    const { places, body } = this;
    const start = body.length;
    const ends = [0];
    for (const row of rows) {
      body.append(row);
      ends.push(body.length - start);
    }
    places[name] = [start, body.length - start];
    body.append(new Uint8Array(roundUp(body.length, ALIGNMENT) - body.length));
    return ends;
  }
}

/** Checks the header, and returns a reader of the body that checks the blocks that it reads. */
export function decodeFile(readFile: ReadBytes): { places: SectionPlaces; bodyBytes: number; readBody: ReadBytes } {
  const header = readFile(0, HEADER_BYTES);
  const { places, bodyBytes } = parseHeader(header);
  const table = readFile(HEADER_BYTES, tableBytes(bodyBytes));
  if (headerChecksum(header, table) !== header.readInt32LE(HEADER_CHECKSUM_AT)) throw new DamagedPack();
  const expected = wordsOf(table);
  const readBody: ReadBytes = (start, length) => {
    const firstBlock = Math.floor(start / BLOCK_BYTES);
    const from = firstBlock * BLOCK_BYTES;
    const to = Math.min(roundUp(start + length, BLOCK_BYTES), bodyBytes);
    const blocks = readFile(HEADER_BYTES + table.length + from, to - from);
    if (blockChecksums(blocks).some((sum, at) => sum !== expected[firstBlock + at])) throw new DamagedPack();
    return blocks.subarray(start - from, start - from + length);
  };
  return { places, bodyBytes, readBody };
}

function parseHeader(header: Buffer): { places: SectionPlaces; bodyBytes: number } {
  try {
    const { places, bodyBytes } = JSON.parse(header.toString("utf8", 0, HEADER_CHECKSUM_AT));
    if (Number.isSafeInteger(bodyBytes) && bodyBytes >= 0) return { places, bodyBytes };
  } catch {
    // Text that is not JSON is damage too.
  }
  throw new DamagedPack();
}

function tableBytes(bodyBytes: number): number {
  return roundUp(Math.ceil(bodyBytes / BLOCK_BYTES) * Int32Array.BYTES_PER_ELEMENT, ALIGNMENT);
}

function headerChecksum(header: Buffer, table: Buffer): number {
  const words = wordsOf(table);
  return checksum(wordsOf(header), 0, HEADER_CHECKSUM_AT / 4) ^ checksum(words, 0, words.length);
}

function blockChecksums(blocks: Buffer): number[] {
  const words = wordsOf(blocks);
  const step = BLOCK_BYTES / 4;
  const sums: number[] = [];
  for (let at = 0; at < words.length; at += step) sums.push(checksum(words, at, Math.min(at + step, words.length)));
  return sums;
}

/** Loading `node:zlib` for its CRC would cost a query more than all of its checking. */
function checksum(words: Int32Array, from: number, to: number): number {
  let sum = 0x1c9dc5;
  for (let at = from; at < to; at++) sum = Math.imul(sum ^ (sum >>> 15) ^ (words[at] as number), 0x01000193);
  return sum;
}

function wordsOf(bytes: Buffer): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

function roundUp(bytes: number, unit: number): number {
  return Math.ceil(bytes / unit) * unit;
}
