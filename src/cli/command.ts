import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, UserError } from "../store/errors";
import type { Host } from "../store/host";

/** What each command's file exports. */
export interface Command {
  /** Printed for `--help`. */
  usage: string;
  /** Resolves to the exit code, or to nothing for 0. Throw a `UserError` to exit 1 with its message. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no code to return
  run(args: string[], host: Host): Promise<number | void>;
}

/** Splits flags from words. An unknown flag, or more than `maxWords` words, is an error. */
export function parseFlags<const Options extends NonNullable<ParseArgsConfig["options"]>>(
  args: string[],
  options: Options,
  maxWords = Number.POSITIVE_INFINITY,
) {
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (positionals.length > maxWords) throw new Error(`Unexpected argument '${positionals[maxWords]}'`);
    return { flags: values, words: positionals };
  } catch (error) {
    throw new UserError(`${messageOf(error).split(/\.\s/)[0]}. Add --help to see the usage.`);
  }
}
