import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../store/errors";

const STDOUT = 1;

/** Writes a line for people. Skill text is untrusted, so control characters never reach the terminal. */
export function print(text = ""): void {
  printRaw(`${harmless(text)}\n`);
}

/** Writes text that we made or escaped ourselves, such as JSON or colours, unchanged. */
export function printRaw(text: string): void {
  if (onTerminal()) {
    process.stdout.write(text);
    return;
  }
  // Setting up `process.stdout` for a pipe takes longer than ranking does.
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(STDOUT, rest));
    } catch (error) {
      if (codeOf(error) === "EPIPE") process.exit();
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function onTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY;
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
