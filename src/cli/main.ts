import { homedir } from "node:os";
import { UserError } from "../base/errors";
import { processHost } from "../base/host";
import { findCommand } from "./command-table";
import { print, warn } from "./terminal";

const LEADING_FLAGS = new Map([
  ["--help", "help"],
  ["-h", "help"],
  ["--version", "version"],
  ["-v", "version"],
]);

async function main([first = "help", ...rest]: string[]): Promise<number> {
  const row = findCommand(LEADING_FLAGS.get(first) ?? first);
  // Any other first word starts a request.
  const command = await (row ? row.load() : import("./commands/query"));
  const args = row ? rest : [first, ...rest];
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (flags.includes("--help") || flags.includes("-h")) {
    print(command.usage);
    return 0;
  }
  const code = await command.run(args, processHost(workingFolder(), __dirname));
  return process.argv.length > 2 ? (code ?? 0) : 1;
}

/** A shell can stand in a folder that has been deleted. No project's skills are there. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return homedir();
  }
}

main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error) => {
    warn(`skrt: ${error instanceof UserError || error?.syscall ? error.message : (error?.stack ?? error)}`);
    // An agent shows a failing hook to the user on every prompt.
    process.exitCode = process.argv[2] === "hook" ? 0 : 1;
  },
);
