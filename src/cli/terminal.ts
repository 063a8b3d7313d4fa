import { fstatSync, writeSync } from "node:fs";
import { relative } from "node:path";
import { codeOf } from "../base/errors";
import { type Host, isInside, shortPath } from "../base/host";
import { printable, printableJson } from "../base/text";

const STDOUT = 1;
const STDERR = 2;

/** Writes a line for people. Skill text is untrusted, so control characters never reach the terminal. */
export function print(text = ""): void {
  printRaw(`${printable(text)}\n`);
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
      // The pipe's reader has closed it, but the command must still finish its work.
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function onTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY;
}

/** Gives the terminal's width, or nothing if the output goes elsewhere. */
export function terminalColumns(): number | undefined {
  return (onTerminal() && process.stdout.columns) || undefined;
}

export function printJson(value: unknown): void {
  printRaw(`${printableJson(value, 2)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

const BAR_CELLS = 24;

/** Draws embedding progress on stderr, when that is a terminal, and clears the line at the end. */
export function showProgress(done: number, total: number): void {
  if (!fstatSync(STDERR).isCharacterDevice() || !process.stderr.isTTY) return;
  const filled = Math.round((BAR_CELLS * done) / total);
  const bar = `Embedding skills ${"█".repeat(filled)}${"░".repeat(BAR_CELLS - filled)} ${done}/${total}`;
  process.stderr.write(`\r\x1b[K${done < total ? bar : ""}`);
}

/** Formats a location as compilers do, which terminals and CI services turn into a link. */
export function formatLocation(
  host: Host,
  { file, line, column }: { file: string; line: number; column: number },
): string {
  return `${pathFromHere(host, file)}:${line}:${column}`;
}

export function pathFromHere(host: Host, path: string): string {
  return isInside(host.cwd, path) ? relative(host.cwd, path) || "." : shortPath(host, path);
}
