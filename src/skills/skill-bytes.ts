import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { splitFrontMatter } from "./front-matter";

/** Nearly all front matter ends within this many bytes. */
const USUAL_START = 1500;

/** The content of a skill's file. Decoding every body would be a sixth of the work of indexing, and nothing needs it. */
export class SkillBytes {
  readonly utf8: Buffer;
  /** The text through the front matter and the body's first line of words, or else all of it. */
  readonly start: string;
  private readonly bodyStart: number;

  constructor(stored: Buffer) {
    this.utf8 = isUtf8(stored) ? stored : Buffer.from(stored.toString());
    const lines = this.utf8.toString("utf8", 0, this.utf8.indexOf("\n", USUAL_START) + 1);
    const { yaml, bodyStart } = splitFrontMatter(lines);
    const words = yaml === undefined ? null : /[^\s#-][^\n]*\n/.exec(lines.slice(bodyStart));
    // It is decoded again, because a slice would keep all of `lines` alive, for as long as a scan keeps the document.
    const end = words ? Buffer.byteLength(lines.slice(0, bodyStart + words.index + words[0].length)) : undefined;
    this.start = this.utf8.toString("utf8", 0, end);
    this.bodyStart = words ? bodyStart : splitFrontMatter(this.start).bodyStart;
  }

  body(): Buffer {
    return this.utf8.subarray(Buffer.byteLength(this.start.slice(0, this.bodyStart)));
  }

  /** Identical copies share it. */
  hash(): string {
    return createHash("sha1").update(this.utf8).digest("base64url").slice(0, 16);
  }
}
