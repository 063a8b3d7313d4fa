import { homedir } from "node:os";
import { UserError } from "../base/errors";
import { processHost } from "../base/host";
import { COMMANDS, findCommand } from "./command-table";
import { print, warn } from "./terminal";

const LEADING_FLAGS = new Map([
  ["--help", "help"],
  ["-h", "help"],
  ["--version", "version"],
  ["-v", "version"],
]);

/**
 * A command of this length or more may be mistyped by two edits. For shorter ones that would catch real words, as
 * `doctor` would catch `docker`.
 */
const LONG_COMMAND = 8;

async function main([first = "help", ...rest]: string[]): Promise<number> {
  const row = findCommand(LEADING_FLAGS.get(first) ?? first);
  if (!row) await refuseMistypedCommand(first);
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

/** A search exits 0, so a mistyped `skrt check` that ran as one would pass in CI without checking anything. */
async function refuseMistypedCommand(word: string): Promise<void> {
  if (!/^[a-z][\w-]{1,15}$/i.test(word)) return;
  const { distance } = await import("fastest-levenshtein");
  const typed = word.toLowerCase();
  // Swapping two neighbouring letters is one slip of the fingers, though it counts as two edits.
  const swaps = [...typed].map(
    (letter, at) => typed.slice(0, at) + typed.charAt(at + 1) + letter + typed.slice(at + 2),
  );
  const close = COMMANDS.filter(
    ({ name }) => swaps.includes(name) || distance(typed, name) <= (name.length >= LONG_COMMAND ? 2 : 1),
  );
  if (close.length === 0) return;
  const meant = close.map(({ name }) => `"skrt ${name}"`).join(" or ");
  throw new UserError(
    `No command is called "${word}". Did you mean ${meant}? To search for these words, run "skrt query ${word} ...".`,
  );
}

/** A shell's working folder may have been deleted. The home folder then stands in for it. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return homedir();
  }
}

// Once nothing is left to do, exiting outright spares the time that Node would take to free its heap and the model.
process.on("beforeExit", () => process.exit());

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
