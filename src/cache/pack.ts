import { closeSync, fstatSync, readSync } from "node:fs";
import { openWithoutWaiting } from "../base/read-file";
import { removeCache, writeCache } from "./files";
import { DamagedPack, decodeFile, PackEncoder, type ReadBytes, type Section, type SectionPlaces } from "./pack-file";

export { PackEncoder, type Section };

/** The files that the running `withLazyReads` keeps open, and whether any of them has turned out damaged. */
let lazyReads: { descriptors: number[]; foundDamage: boolean } | undefined;

/**
 * Runs `work` with large packs read only as far as it needs them. Damage then shows in the middle of the work, so the
 * damaged file is removed, and `work` runs again with every pack checked as it is opened. This is for a process that
 * answers one request: `work` must be safe to repeat, nothing may run beside it, and no pack may outlive it.
 */
export async function withLazyReads<T>(work: () => Promise<T>): Promise<T> {
  const reads = { descriptors: [], foundDamage: false };
  lazyReads = reads;
  try {
    const result = await work();
    // The work may have caught the error, and made do with less.
    if (!reads.foundDamage) return result;
  } catch (error) {
    if (!reads.foundDamage) throw error;
  } finally {
    lazyReads = undefined;
    for (const descriptor of reads.descriptors) closeSync(descriptor);
  }
  return work();
}

/** A cache file of named sections. */
export class Pack {
  private constructor(
    private readonly places: SectionPlaces,
    private readonly read: ReadBytes,
    /** This is false for a pack that exists only in memory, because it could not be written. */
    readonly stored: boolean,
  ) {}

  /** Loads and checks the whole file, and closes it. Returns undefined if it is missing or damaged. */
  static open(path: string): Pack | undefined {
    return withFile(path, (readFile) => {
      const { places, bodyBytes, readBody } = decodeFile(readFile);
      return new Pack(places, memoryReader(readBody(0, bodyBytes)), true);
    });
  }

  /** Opens a pack of which one request needs only a little. Outside `withLazyReads`, it is the same as `open`. */
  static openLarge(path: string): Pack | undefined {
    const reads = lazyReads;
    if (!reads) return Pack.open(path);
    const watched = <T>(read: () => T): T => {
      try {
        return read();
      } catch (error) {
        if (error instanceof DamagedPack) {
          reads.foundDamage = true;
          removeCache(path);
        }
        throw error;
      }
    };
    try {
      const descriptor = openWithoutWaiting(path);
      reads.descriptors.push(descriptor);
      const { places, readBody } = watched(() => decodeFile(fileReader(descriptor)));
      return new Pack(places, (start, length) => watched(() => readBody(start, length)), true);
    } catch {
      return undefined;
    }
  }

  /** Takes a little from a pack, without loading the rest. Returns undefined if that part is missing or damaged. */
  static peek<T>(path: string, take: (pack: Pack) => T): T | undefined {
    return withFile(path, (readFile) => {
      const { places, readBody } = decodeFile(readFile);
      return take(new Pack(places, readBody, true));
    });
  }

  /** With no path, or one that cannot be written, the pack lives in memory. */
  static write(path: string | undefined, sections: Record<string, Section> | PackEncoder): Pack {
    const encoder = sections instanceof PackEncoder ? sections : new PackEncoder().add(sections);
    const { file, places, readBody } = encoder.finish();
    return new Pack(places, readBody, path !== undefined && writeCache(path, file));
  }

  has(name: string): boolean {
    return name in this.places;
  }

  text(name: string): string {
    return this.bytes(name).toString();
  }

  json<T>(name: string): T {
    return JSON.parse(this.text(name));
  }

  /** Reads a section of numbers, or `count` of them from the one at `start`. */
  numbers<T>(name: string, Type: NumberArray<T>, start = 0, count?: number): T {
    const width = Type.BYTES_PER_ELEMENT;
    const bytes = this.bytes(name, start * width, count === undefined ? undefined : count * width);
    return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / width);
  }

  row(name: string, at: number): string {
    const [start = 0, end = 0] = this.numbers(`${name}.ends`, Uint32Array, at, 2);
    return this.bytes(name, start, end - start).toString();
  }

  /** Returns the rows undecoded, so that a caller need not hold the text of all of them at once. */
  rows(name: string): Buffer[] {
    const ends = this.numbers(`${name}.ends`, Uint32Array);
    const bytes = this.bytes(name);
    return Array.from({ length: ends.length - 1 }, (_, at) => bytes.subarray(ends[at], ends[at + 1]));
  }

  private bytes(name: string, start = 0, length?: number): Buffer {
    const [offset, whole] = this.places[name] ?? [0, 0];
    return this.read(offset + start, length ?? whole);
  }
}

interface NumberArray<T> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

function withFile<T>(path: string, use: (readFile: ReadBytes) => T): T | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openWithoutWaiting(path);
    return use(fileReader(descriptor));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function fileReader(descriptor: number): ReadBytes {
  const { size } = fstatSync(descriptor);
  return (start, length) => {
    if (start + length > size) throw new DamagedPack();
    // Node aligns these to 8 bytes, which any array of numbers accepts.
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(descriptor, bytes, 0, length, start) < length) throw new DamagedPack();
    return bytes;
  };
}

function memoryReader(body: Buffer): ReadBytes {
  return (start, length) => body.subarray(start, start + length);
}
