import { closeSync, fstatSync, readSync } from "node:fs";
import { openWithoutWaiting } from "../base/read-file";
import { writeCache } from "./files";

/** Text, numbers, or rows of either that can be read one at a time. */
export type Section = Content | Content[];
type Content = string | ArrayBufferView;

interface Header {
  /** Offset and length in bytes, counted from the end of the header. */
  sections: Record<string, [number, number]>;
  bytes: number;
  checksum: number;
}

type ReadBytes = (start: number, length: number) => Buffer;

/** Every pack gets this modification time, so that any later write to it shows without reading it all. */
const SEAL = new Date(Date.UTC(2020, 0));
const HEADER_BYTES = 2048;
const openFiles = new FinalizationRegistry<number>((descriptor) => closeSync(descriptor));

/** A cache file of named sections, of which a reader loads only the parts that it asks for. */
export class Pack {
  private constructor(
    private readonly header: Header,
    private readonly read: ReadBytes,
    /** False for a pack that exists only in memory, because it could not be written. */
    readonly stored: boolean,
  ) {}

  /** Nothing if the file is missing, cut short or damaged. */
  static open(path: string): Pack | undefined {
    let descriptor: number | undefined;
    try {
      descriptor = openWithoutWaiting(path);
      const read = fileReader(descriptor);
      const header: Header = JSON.parse(read(0, HEADER_BYTES).toString());
      const { size, mtimeMs } = fstatSync(descriptor);
      if (size !== HEADER_BYTES + header.bytes) throw new Error("cut short");
      if (mtimeMs !== SEAL.getTime() && checksum(header, read(HEADER_BYTES, header.bytes)) !== header.checksum) {
        throw new Error("damaged");
      }
      const pack = new Pack(header, read, true);
      openFiles.register(pack, descriptor);
      return pack;
    } catch {
      if (descriptor !== undefined) closeSync(descriptor);
      return undefined;
    }
  }

  /** With no path, or one that cannot be written, the pack lives in memory. */
  static write(path: string | undefined, sections: Record<string, Section>): Pack {
    const { header, file } = Pack.encode(sections);
    return new Pack(
      header,
      (start, length) => file.subarray(start, start + length),
      path !== undefined && writeCache(path, file, SEAL),
    );
  }

  static encode(sections: Record<string, Section>): { header: Header; file: Buffer } {
    const header: Header = { sections: {}, bytes: 0, checksum: 0 };
    const parts = Object.entries(sections).flatMap(([name, section]) => encode(name, section));
    for (const [name, bytes] of parts) {
      header.sections[name] = [header.bytes, bytes.length];
      header.bytes += Math.ceil(bytes.length / 8) * 8;
    }
    const file = Buffer.alloc(HEADER_BYTES + header.bytes);
    for (const [name, bytes] of parts) file.set(bytes, HEADER_BYTES + (header.sections[name]?.[0] ?? 0));
    header.checksum = checksum(header, file.subarray(HEADER_BYTES));
    file.write(JSON.stringify(header).padEnd(HEADER_BYTES));
    return { header, file };
  }

  has(name: string): boolean {
    return name in this.header.sections;
  }

  text(name: string): string {
    return this.bytes(name).toString();
  }

  json<T>(name: string): T {
    return JSON.parse(this.text(name));
  }

  /** A section of numbers, or `count` of them from the one at `start`. */
  numbers<T>(name: string, Type: NumberArray<T>, start = 0, count?: number): T {
    const width = Type.BYTES_PER_ELEMENT;
    const bytes = this.bytes(name, start * width, count === undefined ? undefined : count * width);
    return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / width);
  }

  row(name: string, at: number): string {
    const [start = 0, end = 0] = this.numbers(`${name}.ends`, Uint32Array, at, 2);
    return this.bytes(name, start, end - start).toString();
  }

  rows(name: string): string[] {
    const ends = this.numbers(`${name}.ends`, Uint32Array);
    const bytes = this.bytes(name);
    return Array.from({ length: ends.length - 1 }, (_, at) => bytes.toString("utf8", ends[at], ends[at + 1]));
  }

  private bytes(name: string, start = 0, length?: number): Buffer {
    const [offset, whole] = this.header.sections[name] ?? [0, 0];
    return this.read(HEADER_BYTES + offset + start, length ?? whole);
  }
}

interface NumberArray<T> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

function fileReader(descriptor: number): ReadBytes {
  return (start, length) => {
    // Node aligns these to 8 bytes, which any array of numbers accepts.
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(descriptor, bytes, 0, length, start) < length) throw new Error("A cache file was cut short");
    return bytes;
  };
}

function encode(name: string, section: Section): [string, Uint8Array][] {
  if (!Array.isArray(section)) return [[name, bytesOf(section)]];
  const rows = section.map(bytesOf);
  const ends = new Uint32Array(rows.length + 1);
  for (const [at, row] of rows.entries()) ends[at + 1] = (ends[at] ?? 0) + row.length;
  return [[name, Buffer.concat(rows)], ...encode(`${name}.ends`, ends)];
}

function bytesOf(content: Content): Uint8Array {
  return typeof content === "string"
    ? Buffer.from(content)
    : new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
}

function checksum(header: Header, body: Buffer): number {
  const words = new Int32Array(body.buffer, body.byteOffset, body.length / 4);
  let sum = 0;
  for (const byte of Buffer.from(JSON.stringify(header.sections))) sum = Math.imul(sum ^ byte, 0x01000193);
  for (let at = 0; at < words.length; at++) sum = Math.imul(sum ^ (sum >>> 15) ^ (words[at] ?? 0), 0x01000193);
  return sum;
}
