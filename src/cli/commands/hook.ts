import { messageOf } from "../../base/errors";
import type { Host } from "../../base/host";
import { asciiJson } from "../../base/text";
import { answerAsHookChild, answerHook, withLazyReads } from "../../library/hook";
import { printRaw } from "../terminal";

export const usage = `Usage: skrt hook --agent ID

What an agent runs on each prompt, once skrt connect has installed it. It reads the agent's JSON on stdin, and names
the parked or cut skills that fit, if any. It always exits 0, and gives up after 3 seconds.`;

/** Agents wait five seconds for us. */
const DEADLINE_MS = 3000;
/** Far above any prompt that fits a model's window. */
const MAX_INPUT_BYTES = 32_000_000;

export async function run(args: string[], host: Host): Promise<void> {
  const isChild = args.includes("--child");
  const fail = (error: unknown) => complain(`skrt: ${messageOf(error)}\n`);
  process.on("uncaughtException", (error) => {
    fail(error);
    process.exit(0);
  });
  if (!isChild) setTimeout(() => process.exit(0), DEADLINE_MS);
  try {
    const agent = /(?:^| )--agent[ =](\S+)/.exec(args.join(" "))?.[1];
    if (!agent && !isChild) throw new Error("hook needs --agent ID.");
    const sent = await readInput();
    const reply = await (isChild
      ? answerAsHookChild(host, sent)
      : withLazyReads(() => answerHook(host, agent ?? "", sent)));
    // On Windows the reply passes through PowerShell, which may read it in the console's code page.
    if (reply) printRaw(`${asciiJson(reply)}\n`);
  } catch (error) {
    await fail(error);
  }
  // The user's prompt is waiting for this process to end, and the deadline's timer would keep it running.
  process.exit(0);
}

/** Stdin is read as a stream, because the deadline could not interrupt a blocking read. */
function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    process.stdin.on("error", reject).on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_INPUT_BYTES) chunks.push(chunk);
    });
    process.stdin.on("end", () => {
      if (bytes <= MAX_INPUT_BYTES) resolve(Buffer.concat(chunks).toString());
      else reject(new Error(`The hook's input is over ${MAX_INPUT_BYTES / 1e6} MB.`));
    });
  });
}

function complain(text: string): Promise<unknown> {
  return new Promise((written) => process.stderr.on("error", written).write(text, written));
}
