import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { UserError } from "./errors";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses one of our own JSON files. A missing or blank file gives an empty object. */
export function parseObject(path: string, stored: string | undefined): JsonObject {
  if (!stored?.trim()) return {};
  const value = parseJson(path, stored);
  if (!isObject(value)) throw new UserError(`${path} must hold a JSON object.`);
  return value;
}

/** A file that is not JSON. The line and column count from 1. */
export class JsonError extends UserError {
  constructor(
    path: string,
    readonly place: { line: number; column: number; cause: string } | undefined,
  ) {
    super(`${path} is not valid JSON${place ? ` at line ${place.line}, column ${place.column}` : ""}.`);
  }
}

/** Parses the text of the file at `path`. A broken one throws, naming the line and column. */
export function parseJson(path: string, stored: string): unknown {
  const text = stored.replace(/^\uFEFF/, "");
  try {
    return JSON.parse(text);
  } catch {
    // V8 does not always say where the fault is.
    let place: JsonError["place"];
    const onError: JSONVisitor["onError"] = (error, _offset, _length, line, column) => {
      // The parser names its errors like `CommaExpected`.
      const cause = printParseErrorCode(error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      place ??= { line: line + 1, column: column + 1, cause };
    };
    visit(text, { onError }, { disallowComments: true });
    throw new JsonError(path, place);
  }
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Returns the same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value));
}

/** A replacer could do this, but it makes `JSON.stringify` several times slower. */
function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value) || value.constructor !== Object) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}
