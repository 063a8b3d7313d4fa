import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Reads one line from stdin. Returns undefined at the end of input. */
export async function ask(question: string): Promise<string | undefined> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    return (await lines[Symbol.asyncIterator]().next()).value;
  } finally {
    lines.close();
  }
}

/** The default answer is no. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `))?.trim() ?? "");
}

const INTERRUPTED = 130;

/** Reads one line without showing it. From a pipe it gives up after `pipeWaitMs`, if that is set. */
export function askSecret(question: string, pipeWaitMs?: number): Promise<string> {
  const terminal = Boolean(process.stdin.isTTY);
  // In terminal mode readline does the echoing itself, here into nothing.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const signal = !terminal && pipeWaitMs ? AbortSignal.timeout(pipeWaitMs) : undefined;
  const lines = createInterface({ input: process.stdin, output, terminal, signal, historySize: 0 });
  if (terminal) process.stderr.write(question);
  return new Promise((resolve) => {
    lines.once("line", (line) => {
      resolve(line.trim());
      lines.close();
    });
    lines.once("SIGINT", () => {
      lines.close();
      process.exit(INTERRUPTED);
    });
    lines.once("close", () => {
      if (terminal) process.stderr.write("\n");
      // A pipe that its writer leaves open would keep the process alive.
      process.stdin.destroy();
      resolve("");
    });
  });
}
