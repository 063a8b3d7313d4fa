/** Writes a line for people. Skill text is untrusted, so control characters never reach the terminal. */
export function print(text = ""): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** Writes text that we made or escaped ourselves, such as JSON or colours, unchanged. */
export function printRaw(text: string): void {
  process.stdout.write(text);
}

export function printJson(value: unknown): void {
  printRaw(`${JSON.stringify(value, null, 2)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** Drops escape sequences' introducers and direction overrides, and keeps line breaks and tabs. */
export function harmless(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what we look for
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "");
}

/** One line of harmless text. */
export function oneLine(text: string): string {
  return harmless(text.replace(/\s+/g, " ")).trim();
}
