import { spawn } from "node:child_process";
import { messageOf } from "../base/errors";
import type { Host } from "../base/host";

export interface ProgramResult {
  /** How the program failed, if it did. */
  failure?: string;
  stdout: string;
  /** The end of both streams, in the order written. */
  output: string;
}

const OUTPUT_KEPT = 16_000;
/** A git hook's variables would point git at another repository, and our launcher's would break any Electron program. */
const NOT_PASSED_ON = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)|ELECTRON_RUN_AS_NODE)$/;

/**
 * Runs a program with `args` or, without them, runs `command` through the shell. Stdin is closed, so nothing can wait
 * for input.
 */
export function runProgram(host: Host, folder: string, command: string, args?: string[]): Promise<ProgramResult> {
  const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => !NOT_PASSED_ON.test(name)));
  return new Promise((resolve) => {
    const outcome = { stdout: "", output: "" };
    const child = spawn(command, args ?? [], {
      cwd: folder,
      env,
      shell: !args,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        if (args && stream === child.stdout) outcome.stdout += text;
        outcome.output = (outcome.output + text).slice(-OUTPUT_KEPT);
      });
    }
    child.on("error", (error) => resolve({ ...outcome, failure: `could not start (${messageOf(error)})` }));
    child.on("close", (code, signal) => {
      resolve(code === 0 ? outcome : { ...outcome, failure: `failed (${signal ?? `exit code ${code}`})` });
    });
  });
}
