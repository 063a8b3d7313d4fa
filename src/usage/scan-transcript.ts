import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { basename } from "node:path";
import { stringAt } from "../agents/common/settings";
import { tryJson } from "../agents/common/transcript-lines";
import type { HistoryLog, Transcripts } from "../agents/history";
import { fingerprint } from "../base/fingerprint";
import { lineBlocks, NEWLINE, type ReadBytes } from "./line-blocks";
import type { Bookmark } from "./state";
import { TranscriptReader } from "./transcript-reader";

const FINGERPRINT_BYTES = 512;
const MAX_TEXT_BYTES = 1024;
const MAX_UNPACKED_BYTES = 2 ** 29;

/** Reads what was added to a transcript since `bookmark`, and says how far it got. Throws if it cannot be read. */
export function scanTranscript(
  format: Transcripts,
  log: HistoryLog,
  file: { path: string; created: number; modified: number },
  bookmark: Bookmark | undefined,
): Omit<Bookmark, "path" | "stamp"> {
  return withBytes(file.path, (read) => {
    // A bookmark with no session is from a release that kept none, so its file is read again.
    const resumed =
      bookmark?.session && bookmark.fingerprint === tailFingerprint(read, bookmark.offset) ? bookmark : undefined;
    const reader = new TranscriptReader(format, log, file, resumed);
    let offset = resumed?.offset ?? 0;
    let torn: true | undefined;
    let began: number | undefined;
    let project: string | undefined;
    for (const { bytes, start, end } of lineBlocks(read, offset)) {
      if (bytes && bytes.at(-1) !== NEWLINE && tryJson(bytes.toString().trim() || "{}") === undefined) {
        // The agent may be writing this line now, so the next scan starts with it.
        torn = true;
        break;
      }
      if (bytes && start === 0) {
        began = Date.parse(firstText(bytes, "timestamp", "startTime") ?? "") || undefined;
        project = format.projectOf ? format.projectOf(file.path) : firstText(bytes, "cwd");
        log.project(project);
        reader.session = firstText(bytes, "sessionId", "session_id");
      }
      reader.session ??= sessionInName(file.path);
      if (bytes) reader.readLines(bytes, start);
      else reader.skipped++;
      offset = end;
    }
    if (!resumed?.offset && offset > 0) log.coversSince(began ?? file.created);
    const { session } = reader;
    if (session) log.session({ id: session, project, began, written: file.modified });
    const expected = reader.expected.size > 0 ? [...reader.expected] : undefined;
    return {
      offset,
      fingerprint: tailFingerprint(read, offset),
      skipped: reader.skipped || undefined,
      torn,
      expected,
      memory: Object.keys(reader.memory).length > 0 ? reader.memory : undefined,
      session,
    };
  });
}

/** Finds the first string under any of these keys, without parsing lines that may be megabytes long. */
function firstText(bytes: Buffer, ...keys: string[]): string | undefined {
  const at = Math.min(...keys.map((key) => bytes.indexOf(`"${key}":`)).filter((index) => index >= 0));
  const member = at < bytes.length ? bytes.toString("utf8", at, at + MAX_TEXT_BYTES) : "";
  return stringAt(tryJson(/^"\w+":\s*("(?:[^"\\]|\\.)*")/.exec(member)?.[1]));
}

/** Some transcripts do not state their session. Their file is named by its id, after a date in some agents. */
function sessionInName(path: string): string {
  const name = basename(path).replace(/\.jsonl(\.zst)?$/, "");
  return /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(name)?.[0] ?? name;
}

function tailFingerprint(read: ReadBytes, offset: number): number {
  const bytes = Buffer.alloc(Math.min(offset, FINGERPRINT_BYTES));
  read(bytes, 0, bytes.length, offset - bytes.length);
  return fingerprint(bytes.toString("latin1"));
}

function withBytes<T>(path: string, work: (read: ReadBytes) => T): T {
  if (path.endsWith(".zst")) {
    const bytes = unpack(path);
    return work((buffer, at, length, position) => bytes.subarray(position, position + length).copy(buffer, at));
  }
  const descriptor = openSync(path, "r");
  try {
    return work((buffer, at, length, position) => readSync(descriptor, buffer, at, length, position));
  } finally {
    closeSync(descriptor);
  }
}

function unpack(path: string): Buffer {
  type Zstd = { zstdDecompressSync?(packed: Buffer, options: { maxOutputLength: number }): Buffer };
  const unzstd = (process.getBuiltinModule?.("node:zlib") as Zstd | undefined)?.zstdDecompressSync;
  if (!unzstd) throw new Error(`Node ${process.versions.node} has no zstd; use Node 22.15 or later, or the editor`);
  return unzstd(readFileSync(path), { maxOutputLength: MAX_UNPACKED_BYTES });
}
