/**
 * Untrusted text could use these to hide, to reorder itself or to control a terminal: control characters, direction
 * overrides and invisible tags.
 */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what we look for
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/** Removes unsafe characters. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(UNSAFE, "");
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ")).trim();
}

/** Returns JSON that parses to the same value, and is safe to show. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, (unsafe) => unsafe.split("").map(jsonEscape).join(""));
}

export function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, jsonEscape);
}

function jsonEscape(codeUnit: string): string {
  return `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function withForwardSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

/** Adds thousands separators. `toLocaleString` would first load locale data, which takes longer than a report. */
export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(value)} ${value === 1 ? noun : plural}`;
}

/** Joins items as in "a, b and c". */
export function andList(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

/** Joins items as in "a, b and 7 more". */
export function truncatedList(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${formatNumber(rest)} more` : "");
}

/** Tells whether some texts hold, between them, every word of `filter`. The report's page uses it too. */
export function wordFilter(filter: string): (...texts: string[]) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const text = words.length > 0 ? texts.join("\n").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
}
