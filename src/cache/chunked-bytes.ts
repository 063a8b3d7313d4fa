/** Bytes that grow at their end. They are kept in chunks of one size, so growing never copies them. */
export class ChunkedBytes {
  length = 0;
  private readonly chunks: Buffer[] = [];

  constructor(private readonly chunkBytes: number) {}

  append(content: string | ArrayBufferView): void {
    if (typeof content !== "string") {
      this.appendBytes(Buffer.from(content.buffer, content.byteOffset, content.byteLength));
      return;
    }
    const at = this.length % this.chunkBytes;
    // A code unit takes at most three bytes, so most text can be written without being measured.
    if (3 * content.length <= this.chunkBytes - at) this.length += this.openChunk().write(content, at);
    else this.appendBytes(Buffer.from(content));
  }

  /** Only a range that lies across chunks is copied. */
  read(start: number, length: number): Buffer {
    const first = Math.floor(start / this.chunkBytes);
    const parts = this.chunks.slice(first, Math.ceil((start + length) / this.chunkBytes)).map((chunk, at) => {
      const offset = start - (first + at) * this.chunkBytes;
      return chunk.subarray(Math.max(offset, 0), offset + length);
    });
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  filledChunks(): Buffer[] {
    return this.chunks.map((chunk, at) => chunk.subarray(0, this.length - at * this.chunkBytes));
  }

  private appendBytes(bytes: Buffer): void {
    for (let copied = 0; copied < bytes.length; ) {
      const count = bytes.copy(this.openChunk(), this.length % this.chunkBytes, copied);
      copied += count;
      this.length += count;
    }
  }

  private openChunk(): Buffer {
    const last = Math.floor(this.length / this.chunkBytes);
    this.chunks[last] ??= Buffer.allocUnsafeSlow(this.chunkBytes);
    return this.chunks[last];
  }
}
