// Reads trigger cases in the format of Anthropic's skill-creator: a list of `{"query": "…", "should_trigger": true}`.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseTree } from "jsonc-parser";
import { messageOf } from "../../base/errors";
import { isObject, JsonError, parseJson } from "../../base/json";
import type { Reader } from "../../cache/reader";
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
  /** Why the file was passed over. */
  notes: FileMessage[];
}

/** Room for about 20,000 cases. */
const MAX_BYTES = 4_000_000;

/** The JSON files at any depth in a skill's `evals` folder. Links to folders are not followed. */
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
    // One case makes it a list of cases, so that a misspelt key elsewhere in it is an error and not another shape.
    const isCase = (item: unknown) => isObject(item) && Object.keys(item).some((key) => /^should.?trigger$/i.test(key));
    if (Array.isArray(list) && (list.length === 0 || list.some(isCase))) return casesIn(file, text, list);
    read.notes.push({ ...start, message: 'Passed over: it is not a list of {"query", "should_trigger"}.' });
  } catch (error) {
    const problem =
      error instanceof JsonError
        ? { ...start, ...error.place, message: "The file is not valid JSON." }
        : { ...start, message: messageOf(error) };
    // Subfolders also hold the inputs of other tests, and those may be broken on purpose.
    const mayHoldCases = dirname(file) === join(skillFolder, CASES_FOLDER) || text.includes("should_trigger");
    if (mayHoldCases) read.errors.push(problem);
    else read.notes.push({ ...problem, message: `Passed over. ${problem.message}` });
  }
  return read;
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
    else read.cases.push({ file, line, column, query, shouldTrigger });
  }
  return read;
}
