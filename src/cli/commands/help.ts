import { UserError } from "../../store/errors";
import { COMMANDS, findCommand } from "../command-table";
import { print } from "../terminal";

export const usage = [
  "Usage: skrt COMMAND [ARGUMENTS]",
  '       skrt "a request"        the same as skrt query',
  "",
  ...COMMANDS.map(({ name, alias, summary }) => `  ${(alias ? `${name} (${alias})` : name).padEnd(18)}${summary}`),
  "",
  "Run skrt COMMAND --help for its flags.",
].join("\n");

export async function run([name]: string[]): Promise<void> {
  if (name === undefined) return print(usage);
  const row = findCommand(name);
  if (!row) throw new UserError(`No command is called "${name}". To search for these words, put "query" first.`);
  print((await row.load()).usage);
}
