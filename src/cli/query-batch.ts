import { createInterface } from "node:readline";
import { messageOf, UserError } from "../base/errors";
import { printableJson } from "../base/text";
import type { Session } from "../library/routing";
import { printRaw, warn } from "./terminal";

/** This leaves room for the longest request, fully escaped. */
const MAX_LINE_BYTES = 30_000_000;

/** Answers each line of stdin with one line of stdout. A bad line gets an `error`, and the rest are still answered. */
export async function answerBatch(
  open: () => Promise<Session>,
  answer: (session: Session, query: string) => Promise<object>,
): Promise<number> {
  let session = await open();
  let lineNumber = 0;
  let failed = false;
  // The files are checked for changes once for all the lines that arrive together.
  let arrived = false;
  let lineBytes = 0;
  process.stdin.on("data", (chunk: Buffer) => {
    arrived = true;
    lineBytes = chunk.includes("\n") ? 0 : lineBytes + chunk.length;
    if (lineBytes > MAX_LINE_BYTES)
      process.stdin.destroy(new UserError(`Line ${lineNumber + 1} is over ${MAX_LINE_BYTES / 1e6} MB.`));
  });
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    lineNumber++;
    if (line.trim() === "") continue;
    if (arrived && !session.isCurrent()) session = await open();
    arrived = false;
    try {
      printRaw(`${printableJson(await answer(session, queryIn(line)))}\n`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      failed = true;
      warn(`skrt: line ${lineNumber}: ${error.message}`);
      printRaw(`${printableJson({ error: error.message, total: 0, results: [] })}\n`);
    }
  }
  return failed ? 1 : 0;
}

function queryIn(line: string): string {
  try {
    const query: unknown = JSON.parse(line.trim())?.query;
    if (typeof query !== "string") throw new Error('no "query" text');
    return query;
  } catch (error) {
    throw new UserError(`Expected {"query": "…"}: ${messageOf(error)}`);
  }
}
