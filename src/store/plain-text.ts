/** Control characters, direction overrides and invisible tags: what lets untrusted text hide, reorder or take over. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what we look for
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/** Keeps line breaks and tabs. */
export function printable(text: string): string {
  return text.replace(UNSAFE, "");
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ")).trim();
}

/** JSON that parses to the same value, and is safe to show. */
export function printableJson(value: unknown, indent?: number): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(UNSAFE, (unsafe) => unsafe.split("").map(escaped).join(""));
}
