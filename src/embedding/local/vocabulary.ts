import { openSync, readSync } from "node:fs";
import { fingerprint } from "../../base/fingerprint";

// A vocabulary that is searched without being parsed whole, which would take longer than all the rest of a query.
// The file is a hash table: the offsets of its buckets, then each bucket's [token, id] pairs as JSON.

type Bucket = [token: string, id: number][];

const BUCKETS = 16384;
const HEADER_BYTES = (BUCKETS + 1) * 4;

export function packVocabulary(ids: Record<string, number>): Buffer {
  const buckets = Array.from({ length: BUCKETS }, (): Bucket => []);
  for (const entry of Object.entries(ids)) buckets[bucketOf(entry[0])]?.push(entry);
  const packed = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
  const header = Buffer.alloc(HEADER_BYTES);
  let offset = HEADER_BYTES;
  header.writeUInt32LE(offset);
  for (const [index, bucket] of packed.entries()) {
    offset += bucket.length;
    header.writeUInt32LE(offset, (index + 1) * 4);
  }
  return Buffer.concat([header, ...packed]);
}

/** Returns a function from a token to its id. The file stays open, so an upgrade cannot change it underneath. */
export function openVocabulary(path: string): (token: string) => number | undefined {
  const file = openSync(path, "r");
  const read = (from: number, to: number) => {
    const bytes = Buffer.alloc(to - from);
    if (readSync(file, bytes, 0, bytes.length, from) < bytes.length) throw new Error(`${path} is cut short.`);
    return bytes;
  };
  const header = read(0, HEADER_BYTES);
  const parsed = new Map<number, Map<string, number>>();
  return (token) => {
    const index = bucketOf(token);
    if (!parsed.has(index)) {
      const text = read(header.readUInt32LE(index * 4), header.readUInt32LE(index * 4 + 4)).toString();
      parsed.set(index, new Map(JSON.parse(text) as Bucket));
    }
    return parsed.get(index)?.get(token);
  };
}

function bucketOf(token: string): number {
  return fingerprint(token) % BUCKETS;
}
