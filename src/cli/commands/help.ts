import { UserError } from "../../base/errors";
import type { Command, CommandRow } from "../command";
import { print } from "../terminal";

export function helpCommand(commands: readonly CommandRow[], find: (word: string) => CommandRow | undefined): Command {
  const usage = [
    "Usage: skrt COMMAND [ARGUMENTS]",
    '       skrt "a request"        the same as skrt query',
    "",
    ...commands.map(({ name, alias, summary }) => `  ${(alias ? `${name} (${alias})` : name).padEnd(18)}${summary}`),
    "",
    "Run skrt COMMAND --help for its flags.",
  ].join("\n");
  return {
    usage,
    async run([name]) {
      if (name === undefined) return print(usage);
      const row = find(name);
      if (!row) throw new UserError(`No command is called "${name}". To search for these words, put "query" first.`);
      print((await row.load()).usage);
    },
  };
}
