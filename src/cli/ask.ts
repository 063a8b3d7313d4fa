import { createInterface } from "node:readline";

/** Reads one line from stdin, or nothing at its end. */
export async function ask(question: string): Promise<string | undefined> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    return (await lines[Symbol.asyncIterator]().next()).value;
  } finally {
    lines.close();
  }
}

/** No answer means no. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `))?.trim() ?? "");
}
