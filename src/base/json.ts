import { messageOf, UserError } from "./errors";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One of our own JSON files. A missing or blank one is empty; a broken one throws, naming the line and column. */
export function parseObject(path: string, stored: string | undefined): JsonObject {
  const text = stored?.replace(/^\uFEFF/, "") ?? "";
  if (text.trim() === "") return {};
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const lines = text.slice(0, faultOffset(text, messageOf(error))).split(/\r\n?|\n/);
    const column = (lines.at(-1)?.length ?? 0) + 1;
    throw new UserError(`${path} is not valid JSON at line ${lines.length}, column ${column}.`);
  }
  if (!isObject(value)) throw new UserError(`${path} must hold a JSON object.`);
  return value;
}

/**
 * V8 gives no position for an unexpected token, and a second parser would slow the start of every query.
 * The shortest beginning of the text that fails in the same way ends at that token.
 */
function faultOffset(text: string, message: string): number {
  const stated = / JSON at position (\d+)/.exec(message);
  if (stated) return Number(stated[1]);
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hasUnexpectedToken(text.slice(0, middle + 1))) high = middle;
    else low = middle + 1;
  }
  return low;
}

function hasUnexpectedToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return messageOf(error).startsWith("Unexpected token");
  }
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Equal for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, inner) =>
    inner?.constructor === Object
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}
