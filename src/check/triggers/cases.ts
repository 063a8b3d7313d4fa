// Reads and adds to trigger cases in the format of Anthropic's skill-creator: a list of `{"query": "…", "should_trigger": true}`.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { messageOf, UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { isObject, JsonError, parseJson } from "../../base/json";
import { Reader } from "../../cache/reader";
import { SkillText } from "../skill-text";

export const CASES_FOLDER = "evals";

/** Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface TriggerCase extends Location {
  query: string;
  shouldTrigger: boolean;
}

export interface FileMessage extends Location {
  message: string;
}

export interface CasesFile {
  cases: TriggerCase[];
  /** Cases that cannot be run. Any of these fails the test. */
  errors: FileMessage[];
  /** The reasons that the file was skipped. */
  notes: FileMessage[];
}

/** This leaves room for about 20,000 cases. */
const MAX_BYTES = 4_000_000;

/** Returns the JSON files at any depth in a skill's `evals` folder. Links to folders are not followed. */
export function jsonFilesOf(reader: Reader, skillFolder: string): string[] {
  const below = (folder: string): string[] =>
    reader.list(folder).flatMap((item) => {
      const path = join(folder, item.name);
      if (item.isDirectory()) return item.name === "node_modules" ? [] : below(path);
      return /\.json$/i.test(item.name) ? path : [];
    });
  return below(join(skillFolder, CASES_FOLDER)).sort();
}

export function readCases(reader: Reader, skillFolder: string, file: string): CasesFile {
  const read: CasesFile = { cases: [], errors: [], notes: [] };
  const start = { file, line: 1, column: 1 };
  let text = "";
  try {
    text = readText(reader, file);
    const list = parseJson(file, text);
    if (isListOfCases(list)) return casesIn(file, text, list);
    read.notes.push({ ...start, message: 'Skipped: it is not a list of {"query", "should_trigger"}.' });
  } catch (error) {
    const { cause, ...place } = (error instanceof JsonError && error.place) || { cause: undefined };
    const problem = { ...start, ...place, message: cause ? `The file is not valid JSON: ${cause}.` : messageOf(error) };
    // Subfolders also hold the inputs of other tests, and those may be broken on purpose.
    const mayHoldCases = dirname(file) === join(skillFolder, CASES_FOLDER) || text.includes("should_trigger");
    if (mayHoldCases) read.errors.push(problem);
    else read.notes.push({ ...problem, message: `Skipped. ${problem.message}` });
  }
  return read;
}

/** One valid case is enough, so that a misspelt key in another case is reported and the file is not skipped. */
function isListOfCases(value: unknown): value is unknown[] {
  const isCase = (item: unknown) => isObject(item) && Object.keys(item).some((key) => /^should.?trigger$/i.test(key));
  return Array.isArray(value) && (value.length === 0 || value.some(isCase));
}

function readText(reader: Reader, file: string): string {
  const stats = reader.stat(file);
  if (!stats?.isFile()) throw new Error("The file cannot be read.");
  if (stats.size > MAX_BYTES) throw new Error(`The file is over ${MAX_BYTES / 1e6} MB.`);
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("The file is not UTF-8 text. Save it as UTF-8.");
  }
}

function casesIn(file: string, text: string, list: unknown[]): CasesFile {
  const read: CasesFile = { cases: [], errors: [], notes: [] };
  const source = new SkillText(text);
  for (const [at, { offset }] of (parseTree(text)?.children ?? []).entries()) {
    const { line, column } = source.position({ start: offset, end: offset });
    const item = list[at];
    const { query, should_trigger: shouldTrigger } = isObject(item) ? item : {};
    const refuse = (message: string) => read.errors.push({ file, line, column, message });
    if (typeof query !== "string" || query.trim() === "") refuse('The case needs a "query" with some text.');
    else if (typeof shouldTrigger !== "boolean") refuse('The case needs "should_trigger": true or false, unquoted.');
    else read.cases.push({ file, line, column, query: query.normalize(), shouldTrigger });
  }
  return read;
}

/** Returns the file that new cases of a skill go into: the first that has cases, or else a new one. */
export function casesFileOf(host: Host, skillPath: string): string {
  const reader = new Reader(host.env);
  const folder = dirname(skillPath);
  const usual = join(folder, CASES_FOLDER, "trigger-evals.json");
  return jsonFilesOf(reader, folder).find((file) => readCases(reader, folder, file).cases.length > 0) ?? usual;
}

/** Returns the text edit that adds a case to a file's text. A request that is already there gets the new verdict. */
export function editToAddCase(
  file: string,
  text: string,
  { query, shouldTrigger }: Pick<TriggerCase, "query" | "shouldTrigger">,
): { start: number; end: number; text: string } {
  const written = `{ "query": ${JSON.stringify(query)}, "should_trigger": ${shouldTrigger} }`;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const list = text.trim() === "" ? [] : parseJson(file, text);
  if (!isListOfCases(list)) throw new UserError(`${file} is not a list of trigger cases.`);
  const nodes = parseTree(text)?.children ?? [];
  const last = nodes.at(-1);
  if (!last) return { start: 0, end: text.length, text: ["[", `  ${written}`, "]", ""].join(newline) };
  const same = nodes[list.findIndex((item) => isObject(item) && item.query === query)];
  const verdict = same && findNodeAtLocation(same, ["should_trigger"]);
  if (verdict) return { start: verdict.offset, end: verdict.offset + verdict.length, text: String(shouldTrigger) };
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", last.offset) + 1))?.[0];
  const end = last.offset + last.length;
  return { start: end, end, text: `,${newline}${indent}${written}` };
}
