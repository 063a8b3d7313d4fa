import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, UserError } from "../base/errors";
import type { Host } from "../base/host";

/** What each command's file exports. */
export interface Command {
  /** The text that `--help` prints. */
  usage: string;
  /** Resolves to the exit code, or to nothing for 0. Throw a `UserError` to exit 1 with its message. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no code to return
  run(args: string[], host: Host): Promise<number | void>;
}

/** This prefix stops an argument from being parsed as a flag. No real argument can contain it. */
const NOT_A_FLAG = "\0";

/** Splits flags from words. An unknown flag, or more than `maxWords` words, is an error. */
export function parseFlags<const Options extends NonNullable<ParseArgsConfig["options"]>>(
  args: string[],
  options: Options,
  maxWords = Number.POSITIVE_INFINITY,
) {
  try {
    const { values, positionals } = parseArgs({ args: args.map(protectPastedText), options, allowPositionals: true });
    if (positionals.length > maxWords) throw new Error(`Unexpected argument '${positionals[maxWords]}'`);
    return { flags: values, words: positionals.map((word) => word.replace(NOT_A_FLAG, "")) };
  } catch (error) {
    throw new UserError(`${messageOf(error).split(/\.\s/)[0]}. Add --help to see the usage.`);
  }
}

export function oneOf<const Choice extends string>(
  flag: string,
  value: string | undefined,
  choices: Choice[],
): Choice | undefined {
  const choice = choices.find((candidate) => candidate === value);
  if (value !== undefined && !choice)
    throw new UserError(`${flag} takes ${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}, not "${value}".`);
  return choice;
}

/** Pasted text may start with a dash, but no flag has a space in its name. */
function protectPastedText(arg: string): string {
  return /^-[^=\s]*\s/.test(arg) ? NOT_A_FLAG + arg : arg;
}

/** A command as the table lists it. Its code loads only when it runs. */
export interface CommandRow {
  name: string;
  alias?: string;
  summary: string;
  load(): Promise<Command>;
}

const ALIASES = new Map([
  ["rm", "remove"],
  ["ls", "list"],
  ["st", "status"],
]);

/** Runs a command whose first word chooses what it does, such as `pin add`. */
export function runAction(actions: Record<string, Command["run"]>, [word, ...args]: string[], host: Host) {
  const name = ALIASES.get(word ?? "") ?? word;
  const action = Object.entries(actions).find(([known]) => known === name)?.[1];
  if (action) return action(args, host);
  const choices = `Choose from: ${Object.keys(actions).join(", ")}.`;
  throw new UserError(word === undefined ? `An action is missing. ${choices}` : `Unknown action "${word}". ${choices}`);
}

export function missing(what: string): never {
  throw new UserError(`${what} is missing. Add --help to see the usage.`);
}
