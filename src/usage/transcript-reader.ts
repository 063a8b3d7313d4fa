import { basename } from "node:path";
import { stringAt } from "../agents/common/settings";
import { tryJson } from "../agents/common/transcript-lines";
import type { HistoryLog, TranscriptLog, Transcripts, Use } from "../agents/history";
import { NEWLINE } from "./line-blocks";
import type { Bookmark } from "./state";

/**
 * A tool call's result is looked for in this many lines. The limit is low, because each line is searched for each
 * waiting call.
 */
const MAX_LINES_TO_RESULT = 100;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** Takes the lines of one transcript, and hands those that matter to the agent's adapter. */
export class TranscriptReader implements TranscriptLog {
  readonly expected: Map<string, { uses: Use[]; linesLeft: number }>;
  /** Lines that are not whole JSON. */
  skipped: number;
  /** The id of the session that the transcript belongs to. */
  session: string | undefined;
  readonly memory: TranscriptLog["memory"];
  private readonly markers: Buffer[];
  private line: unknown;
  private lineOffset = 0;
  private time: number | undefined;

  constructor(
    private readonly format: Transcripts,
    private readonly log: HistoryLog,
    private readonly file: { path: string; modified: number },
    resumed: Bookmark | undefined,
  ) {
    this.markers = format.markers.map((marker) => Buffer.from(marker));
    this.expected = new Map(resumed?.expected);
    this.memory = { ...resumed?.memory };
    this.skipped = resumed?.skipped ?? 0;
    this.session = resumed?.session;
  }

  get at(): number {
    this.time ??= Date.parse(stringAt(this.line, "timestamp") ?? "") || this.file.modified;
    return this.time;
  }

  get position(): string {
    return `${basename(this.file.path)} ${this.lineOffset}`;
  }

  use: HistoryLog["use"] = (use) => this.log.use({ ...use, session: this.session });
  retract: HistoryLog["retract"] = (id) => this.log.retract(id);
  spend: HistoryLog["spend"] = (spend) => this.log.spend(spend);

  addPending(key: string | undefined, uses: Use[]): void {
    if (key && uses.length > 0) this.expected.set(key, { uses, linesLeft: MAX_LINES_TO_RESULT });
  }

  takePending(key = ""): Use[] {
    const uses = this.expected.get(key)?.uses ?? [];
    this.expected.delete(key);
    return uses;
  }

  /**
   * `bytes` holds whole lines, from `offset` in the file. Most are never decoded, because their first and last bytes
   * show whether they are complete.
   */
  readLines(bytes: Buffer, offset: number): void {
    const marks = this.markers.map((marker) => find(bytes, marker, 0));
    let nextMark = Math.min(...marks);
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = find(bytes, NEWLINE, start);
      const marked = nextMark < end;
      if (marked) {
        this.markers.forEach((marker, index) => {
          if ((marks[index] ?? 0) < end) marks[index] = find(bytes, marker, end);
        });
        nextMark = Math.min(...marks);
      }
      const awaited = this.expected.size > 0 && this.isAwaited(marked ? undefined : bytes.subarray(start, end));
      const whole = bytes[start] === OPEN_BRACE && bytes[end - (bytes[end - 1] === 0x0d ? 2 : 1)] === CLOSE_BRACE;
      if (marked || awaited || !whole) this.readLine(bytes.toString("utf8", start, end).trim(), offset + start);
    }
  }

  private isAwaited(line: Buffer | undefined): boolean {
    let awaited = false;
    for (const [key, waiting] of this.expected) {
      if (waiting.linesLeft-- === 0) this.expected.delete(key);
      else awaited ||= line?.includes(key) ?? true;
    }
    return awaited;
  }

  private readLine(text: string, offset: number): void {
    if (text === "") return;
    this.line = tryJson(text);
    if (this.line === undefined) {
      this.skipped++;
      this.line = tryJson(lastObject(text));
    }
    this.lineOffset = offset;
    this.time = undefined;
    this.format.read(this.line, this);
  }
}

function find(bytes: Buffer, wanted: Buffer | number, from: number): number {
  const index = bytes.indexOf(wanted, from);
  return index < 0 ? bytes.length : index;
}

/**
 * An agent that is killed in mid-line writes its next record straight after the partial one. This finds that record.
 */
function lastObject(text: string): string | undefined {
  let depth = 0;
  let inString = false;
  for (let index = text.endsWith("}") ? text.length - 1 : -1; index >= 0; index--) {
    const character = text[index];
    // Only a closing quote can follow a backslash unescaped, and going backwards that one is met outside a string.
    if (character === '"' && !(inString && text[index - 1] === "\\")) inString = !inString;
    else if (!inString && character === "}") depth++;
    else if (!inString && character === "{" && --depth === 0) return text.slice(index);
  }
  return undefined;
}
